/*
 * Hindsight: certified equilibria and no-regret learning in n-player games.
 *
 * Arrays. Players and actions count from 0. A table over pure profiles is in C order: the last
 * player's action changes fastest. Strategies and rewards are flat: all of player 0's actions, then
 * all of player 1's, and so on. Every array comes with its length in elements, which is checked.
 *
 * Handles. They are never reused, so a stale one is an error. Give each to hindsight_free once.
 * Any function may be called from any thread, also on the same handle; calls on one oracle or one
 * learner then take turns.
 *
 * Processes. The library cannot be unloaded, and does not work in the child of a fork. There every
 * call returns HINDSIGHT_FORKED: exec in the child, or load the library only after the fork.
 */
#ifndef HINDSIGHT_H
#define HINDSIGHT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Goes up with any change that breaks programs already built. It ends the shared library's name. */
#define HINDSIGHT_ABI_VERSION 1

/* The ABI version of the library that is loaded, and its release, such as "1.2.0". */
int hindsight_abi_version(void);
const char *hindsight_version(void);

typedef enum hindsight_code {
	HINDSIGHT_OK = 0,
	HINDSIGHT_FAILURE = 1,   /* the engine or the machine failed */
	HINDSIGHT_BAD_INPUT = 2, /* a null pointer, stale handle, wrong length, NaN, unknown name... */
	HINDSIGHT_NOT_MET = 3,   /* stopped short, and the outputs ARE set, to the best answer so far */
	HINDSIGHT_STOPPED = 4,   /* stopped short with nothing to give */
	HINDSIGHT_FORKED = 5
} hindsight_code;

/* Why this thread's last call that did not return HINDSIGHT_OK did not. Valid until its next call. */
const char *hindsight_error(void);

typedef struct hindsight_game hindsight_game;
typedef struct hindsight_answer hindsight_answer;
typedef struct hindsight_oracle hindsight_oracle;
typedef struct hindsight_learner hindsight_learner;

/*
 * Frees any handle; NULL is ignored. Freeing a game waits for the calls that are using it. Its
 * payoffs are then never read again, and its oracles give errors.
 */
hindsight_code hindsight_free(void *handle);

/* ---- Options ---- */

typedef struct hindsight_progress {
	void *data; /* the options' progress_data */
	int64_t rounds;
	double relative_gap; /* the least so far, or NaN if it is unknown */
} hindsight_progress;

/* Zero is the default of every field, and NULL options are all defaults. Nothing in them is kept. */
typedef struct hindsight_options {
	/* What to solve for. */
	const char *kind;   /* "cce" (default) or "ce" */
	const char *select; /* "any" (default), "welfare", "entropy" or "gini" */
	double eps;         /* the gap to reach, relative to each player's payoff range; default 1e-6 */
	double slack;       /* entropy and gini pick among distributions with this relative gap */
	const double *weights; /* welfare with a weight for each player... */
	size_t weights_length;
	const double *objective; /* ...or in its place a value for each profile */
	size_t objective_length;
	int minimize;                 /* the least welfare, not the greatest */
	const hindsight_answer *warm; /* an answer to start from, perhaps of a smaller game */

	/* Who learns. Naming a learner makes hindsight_solve use it alone. */
	const char *learner; /* such as "omwu", or one for each player with commas between */
	const double *eta;   /* one step, or one for each player, in the payoffs' own units */
	size_t eta_length;
	const double *start; /* the first strategies, where not solving; default uniform */
	size_t start_length;
	uint64_t seed;  /* for the learners that draw at random */
	int keep_joint; /* hindsight_learn records the joint distribution of play */

	/* When to stop. */
	int64_t rounds;
	double timeout; /* seconds */
	/* Called on the calling thread about every 50 ms, and must not free the game. Anything but 0 cancels. */
	int (*progress)(const hindsight_progress *progress);
	void *progress_data;

	/* How to use the machine. */
	int threads;        /* default: every core. Results do not depend on it */
	int precision;      /* 64 (default) or 32 bits for the bulk; certificates always use 64 */
	const char *kernel; /* "auto" (default), "avx512", "avx2", "neon" or "go" */
} hindsight_options;

/* ---- Games ---- */

/*
 * Makes a game from each player's number of actions and each player's table of payoffs, of length
 * profiles. The tables are borrowed, not copied: they must stay, unchanged, until the game is freed.
 */
hindsight_code hindsight_game_new(size_t players, const size_t *actions, const double *const *payoffs,
	size_t profiles, hindsight_game **game);
hindsight_code hindsight_game_new_f32(size_t players, const size_t *actions, const float *const *payoffs,
	size_t profiles, hindsight_game **game);

/* Opens a file, named game or generator as the command does. layout may be NULL. The options can stop it. */
hindsight_code hindsight_game_open(const char *name, const char *layout, int costs, const hindsight_options *options,
	hindsight_game **game);

hindsight_code hindsight_game_players(const hindsight_game *game, size_t *players);
hindsight_code hindsight_game_actions(const hindsight_game *game, size_t *actions, size_t players);

/* ---- Solving and learning ---- */

/* The gaps are those of the very distribution that is handed back. */
typedef struct hindsight_summary {
	int met;   /* the answer is what was asked for */
	int exact; /* it is an equilibrium up to rounding */
	double gap, relative_gap; /* the most that any player gains by deviating */
	double welfare;
	double value, bound; /* a selection's measure, and the dual bound on it; otherwise NaN */
	int64_t rounds, oracle_calls;
	char status[24]; /* "met", "round limit", "time limit", "interrupted"... */
	char method[40];
} hindsight_summary;

/* Finds an equilibrium. Here and below, summary or answer may be NULL if it is not wanted. */
hindsight_code hindsight_solve(const hindsight_game *game, const hindsight_options *options,
	hindsight_summary *summary, hindsight_answer **answer);

/*
 * Solves count games of one shape, on all cores. payoffs is each game's tables in turn, so length is
 * count * players * profiles. There are count summaries, and each part of the answer has the games
 * in turn. A timeout is for the whole call, and gives HINDSIGHT_STOPPED if games are left untried.
 */
hindsight_code hindsight_solve_many(size_t count, size_t players, const size_t *actions, const double *payoffs,
	size_t length, const hindsight_options *options, hindsight_summary *summaries, hindsight_answer **answer);

/* Has every player follow options->learner for options->rounds rounds. The gap is the CCE gap. */
hindsight_code hindsight_learn(const hindsight_game *game, const hindsight_options *options,
	hindsight_summary *summary, hindsight_answer **answer);

typedef enum hindsight_part {
	HINDSIGHT_JOINT = 0,     /* a probability for each profile */
	HINDSIGHT_MARGINALS = 1, /* flat strategies */
	HINDSIGHT_PAYOFFS = 2,   /* each player's expected payoff */
	HINDSIGHT_REGRET = 3,    /* after learning: each player's cumulative regret */
	HINDSIGHT_LAST = 4       /* after learning: the last round's flat strategies */
} hindsight_part;

/* Copies out one part of an answer. */
hindsight_code hindsight_read(const hindsight_answer *answer, hindsight_part part, double *values, size_t length);

/* Draws length / players pure profiles, one after another. The seed fixes the draws. */
hindsight_code hindsight_sample(const hindsight_answer *answer, uint64_t seed, size_t *profiles, size_t length);

/* Makes an answer, to verify or to start from, out of a copy of a probability for each profile. */
hindsight_code hindsight_answer_new(size_t players, const size_t *actions, const double *joint, size_t profiles,
	hindsight_answer **answer);

/* ---- Verifying ---- */

/* The most that any player gains by deviating. The Nash gap is that of the marginals. */
typedef struct hindsight_gaps {
	double cce, ce, nash;
	double relative_cce, relative_ce, relative_nash;
} hindsight_gaps;

/* One player's payoff and best deviations. */
typedef struct hindsight_deviation {
	double payoff;
	double cce_gain, ce_gain, nash_gain;
	size_t cce_action, nash_action; /* the best fixed action against the others' play, and their marginals */
	size_t ce_told, ce_action;      /* the recommendation most worth disobeying, and what to play instead */
} hindsight_deviation;

/* Measures an answer from the game and the distribution alone. deviations may be NULL, with players 0. */
hindsight_code hindsight_verify(const hindsight_game *game, const hindsight_answer *answer,
	const hindsight_options *options, hindsight_gaps *gaps, hindsight_deviation *deviations, size_t players);

/* ---- Parts for a loop of your own ---- */

/* An oracle computes reward vectors. Keep one for each thread: it gets faster with use. */
hindsight_code hindsight_oracle_new(const hindsight_game *game, const hindsight_options *options,
	hindsight_oracle **oracle);

/* Sets rewards to what each action of each player earns when the others play their strategies. */
hindsight_code hindsight_rewards(hindsight_oracle *oracle, const double *strategies, double *rewards, size_t length);

/* Never overflows. A logit may be -INFINITY, if not all are. The two arrays may be the same. */
hindsight_code hindsight_softmax(const double *logits, double *probabilities, size_t length);

/*
 * Makes one options->learner, to be stepped by hand, for rewards from least to greatest.
 * If both are 0, a rule that needs the range assumes 0 to 1. options->rounds is the horizon, if known.
 */
hindsight_code hindsight_learner_new(size_t actions, double least, double greatest,
	const hindsight_options *options, hindsight_learner **learner);

/* The strategy for this round. */
hindsight_code hindsight_learner_strategy(hindsight_learner *learner, double *strategy, size_t actions);

/* Ends the round, with what each action would have earned. */
hindsight_code hindsight_learner_observe(hindsight_learner *learner, const double *rewards, size_t actions);

/* How much more the best fixed action would have earned over all the rounds so far. */
hindsight_code hindsight_learner_regret(hindsight_learner *learner, double *regret);

#ifdef __cplusplus
}
#endif

#endif
