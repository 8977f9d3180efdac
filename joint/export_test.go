package joint

// SetRoom lets a test fill a recorder without [MixtureBytes] of profiles.
func (r *Recorder) SetRoom(profiles int) { r.room = profiles }
