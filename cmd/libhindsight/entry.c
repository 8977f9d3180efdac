/*
 * The public functions. A forked child has the Go runtime's locks but not its threads, so it is
 * turned away here, before any Go code runs. The casts drop const, which cgo cannot express, and
 * pass handles as the numbers that they are.
 */
#include <stdio.h>

#include "_cgo_export.h"

static int forked;
static _Thread_local char message[1024];

#ifndef _WIN32
#include <pthread.h>

static void note_fork(void) { forked = 1; }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
#endif

void hindsight_set_error(const char *text, int length) { snprintf(message, sizeof message, "%.*s", length, text); }

uintptr_t hindsight_thread(void) { return (uintptr_t)message; }

int hindsight_call_progress(const hindsight_options *options, int64_t rounds, double relative_gap) {
	hindsight_progress progress = {options->progress_data, rounds, relative_gap};
	return options->progress(&progress);
}

int hindsight_abi_version(void) { return HINDSIGHT_ABI_VERSION; }

const char *hindsight_version(void) { return forked ? "" : hindsightVersion(); }

const char *hindsight_error(void) {
	return forked ? "Hindsight was loaded before this process was forked, and cannot run in the child" : message;
}

#define GO(call) return forked ? HINDSIGHT_FORKED : call

hindsight_code hindsight_free(void *handle) { GO(hindsightFree((uintptr_t)handle)); }

hindsight_code hindsight_game_new(size_t players, const size_t *actions, const double *const *payoffs,
	size_t profiles, hindsight_game **game) {
	GO(hindsightGameNew(players, (size_t *)actions, (double **)payoffs, profiles, (uintptr_t *)game));
}

hindsight_code hindsight_game_new_f32(size_t players, const size_t *actions, const float *const *payoffs,
	size_t profiles, hindsight_game **game) {
	GO(hindsightGameNew32(players, (size_t *)actions, (float **)payoffs, profiles, (uintptr_t *)game));
}

hindsight_code hindsight_game_open(const char *name, const char *layout, int costs, const hindsight_options *options,
	hindsight_game **game) {
	GO(hindsightGameOpen((char *)name, (char *)layout, costs, (hindsight_options *)options, (uintptr_t *)game));
}

hindsight_code hindsight_game_players(const hindsight_game *game, size_t *players) {
	GO(hindsightGamePlayers((uintptr_t)game, players));
}

hindsight_code hindsight_game_actions(const hindsight_game *game, size_t *actions, size_t players) {
	GO(hindsightGameActions((uintptr_t)game, actions, players));
}

hindsight_code hindsight_solve(const hindsight_game *game, const hindsight_options *options,
	hindsight_summary *summary, hindsight_answer **answer) {
	GO(hindsightSolve((uintptr_t)game, (hindsight_options *)options, summary, (uintptr_t *)answer));
}

hindsight_code hindsight_solve_many(size_t count, size_t players, const size_t *actions, const double *payoffs,
	size_t length, const hindsight_options *options, hindsight_summary *summaries, hindsight_answer **answer) {
	GO(hindsightSolveMany(count, players, (size_t *)actions, (double *)payoffs, length, (hindsight_options *)options,
		summaries, (uintptr_t *)answer));
}

hindsight_code hindsight_learn(const hindsight_game *game, const hindsight_options *options,
	hindsight_summary *summary, hindsight_answer **answer) {
	GO(hindsightLearn((uintptr_t)game, (hindsight_options *)options, summary, (uintptr_t *)answer));
}

hindsight_code hindsight_read(const hindsight_answer *answer, hindsight_part part, double *values, size_t length) {
	GO(hindsightRead((uintptr_t)answer, part, values, length));
}

hindsight_code hindsight_sample(const hindsight_answer *answer, uint64_t seed, size_t *profiles, size_t length) {
	GO(hindsightSample((uintptr_t)answer, seed, profiles, length));
}

hindsight_code hindsight_answer_new(size_t players, const size_t *actions, const double *joint, size_t profiles,
	hindsight_answer **answer) {
	GO(hindsightAnswerNew(players, (size_t *)actions, (double *)joint, profiles, (uintptr_t *)answer));
}

hindsight_code hindsight_verify(const hindsight_game *game, const hindsight_answer *answer,
	const hindsight_options *options, hindsight_gaps *gaps, hindsight_deviation *deviations, size_t players) {
	GO(hindsightVerify((uintptr_t)game, (uintptr_t)answer, (hindsight_options *)options, gaps, deviations, players));
}

hindsight_code hindsight_oracle_new(const hindsight_game *game, const hindsight_options *options,
	hindsight_oracle **oracle) {
	GO(hindsightOracleNew((uintptr_t)game, (hindsight_options *)options, (uintptr_t *)oracle));
}

hindsight_code hindsight_rewards(hindsight_oracle *oracle, const double *strategies, double *rewards, size_t length) {
	GO(hindsightRewards((uintptr_t)oracle, (double *)strategies, rewards, length));
}

hindsight_code hindsight_softmax(const double *logits, double *probabilities, size_t length) {
	GO(hindsightSoftmax((double *)logits, probabilities, length));
}

hindsight_code hindsight_learner_new(size_t actions, double least, double greatest,
	const hindsight_options *options, hindsight_learner **learner) {
	GO(hindsightLearnerNew(actions, least, greatest, (hindsight_options *)options, (uintptr_t *)learner));
}

hindsight_code hindsight_learner_strategy(hindsight_learner *learner, double *strategy, size_t actions) {
	GO(hindsightLearnerStrategy((uintptr_t)learner, strategy, actions));
}

hindsight_code hindsight_learner_observe(hindsight_learner *learner, const double *rewards, size_t actions) {
	GO(hindsightLearnerObserve((uintptr_t)learner, (double *)rewards, actions));
}

hindsight_code hindsight_learner_regret(hindsight_learner *learner, double *regret) {
	GO(hindsightLearnerRegret((uintptr_t)learner, regret));
}
