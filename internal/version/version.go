// Package version holds the one version of the command, the libraries and the packages.
package version

import "runtime/debug"

// Number is the release. The packaging scripts read it from this line.
const Number = "0.1.0"

// Revision is the commit that was built, with "+changes" if the checkout
// differed from it, or "" if the build did not record one.
func Revision() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return ""
	}
	var revision, changes string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			revision = setting.Value
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changes = "+changes"
		}
	}
	return revision + changes
}
