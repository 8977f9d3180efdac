package crew

// MostThreads is the most that a user may ask for: above any machine's cores,
// and well below the number at which the runtime gives up.
const MostThreads = 4096
