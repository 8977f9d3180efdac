package kernel

func assembled() []*Set { return nil }
