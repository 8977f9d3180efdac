package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/version"
)

func (s *shell) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the kernel set that this machine gets",
		Args:  arguments(),
		RunE: func(*cobra.Command, []string) error {
			platform, kernel := runtime.GOOS+"/"+runtime.GOARCH, s.engine.Set().Name()
			if s.json {
				return s.printJSON(map[string]string{
					"version": version.Number, "revision": version.Revision(),
					"go": runtime.Version(), "platform": platform, "kernel": kernel,
				})
			}
			s.printf("hindsight %s (%s, %s, kernel %s)\n", version.Number, runtime.Version(), platform, kernel)
			return nil
		},
	}
}
