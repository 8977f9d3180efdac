/* Times one job through the C library, for table.py, which says what its arguments are. */
#include <hindsight.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PLAYERS = 16 };

static size_t players, actions[MOST_PLAYERS], profiles = 1, length, games;
static double *payoffs, *strategies, *rewards, *table;
static hindsight_options options = {.threads = 1};
static hindsight_oracle *oracle;

static void check(hindsight_code code) {
	if (code != HINDSIGHT_OK) {
		fprintf(stderr, "%s\n", hindsight_error());
		exit(1);
	}
}

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec + 1e-9 * t.tv_nsec;
}

static hindsight_game *new_game(size_t number) {
	const double *tables[MOST_PLAYERS];
	hindsight_game *game;
	for (size_t i = 0; i < players; i++) tables[i] = payoffs + (number * players + i) * profiles;
	check(hindsight_game_new(players, actions, tables, profiles, &game));
	return game;
}

static void on_one_game(const char *job, size_t number) {
	hindsight_game *game = new_game(number);
	hindsight_answer *answer;
	hindsight_summary summary;
	hindsight_gaps gaps;
	if (!strcmp(job, "learn")) {
		check(hindsight_learn(game, &options, &summary, &answer));
	} else if (!strcmp(job, "verify")) {
		check(hindsight_answer_new(players, actions, table, profiles, &answer));
		check(hindsight_verify(game, answer, &options, &gaps, NULL, 0));
	} else {
		check(hindsight_solve(game, &options, &summary, &answer));
	}
	check(hindsight_free(answer));
	check(hindsight_free(game));
}

static void on_all_games(const char *job) {
	if (oracle) {
		for (size_t i = 0; i < games; i++) check(hindsight_rewards(oracle, strategies, rewards, length));
	} else if (!strcmp(job, "many")) {
		check(hindsight_solve_many(games, players, actions, payoffs, games * players * profiles, &options, NULL, NULL));
	} else {
		for (size_t i = 0; i < games; i++) on_one_game(job, i);
	}
}

static double *uniform(double *values, size_t count) {
	for (size_t i = 0; i < count; i++) values[i] = 1.0 / count;
	return values;
}

static void read_games(const char *path) {
	FILE *file = fopen(path, "rb");
	fseek(file, 0, SEEK_END);
	size_t bytes = ftell(file);
	rewind(file);
	payoffs = aligned_alloc(64, (bytes + 63) / 64 * 64);
	games = fread(payoffs, sizeof(double) * players * profiles, bytes / sizeof(double) / players / profiles, file);
	fclose(file);
}

int main(int argc, char **argv) {
	char *job = argv[2], *dash = strchr(job, '-');
	for (; 4 + players < (size_t)argc && players < MOST_PLAYERS; players++) {
		profiles *= actions[players] = atol(argv[4 + players]);
		length += actions[players];
	}
	read_games(argv[1]);
	if (dash) {
		options.kind = strndup(job, dash - job);
		options.select = dash + 1;
	} else if (!strcmp(job, "learn")) {
		options.learner = "omwu";
		options.rounds = 1000;
	} else if (!strcmp(job, "verify")) {
		table = uniform(calloc(profiles, sizeof(double)), profiles);
	} else if (!strcmp(job, "rewards")) {
		strategies = calloc(length, sizeof(double));
		rewards = calloc(length, sizeof(double));
		for (size_t i = 0, at = 0; i < players; at += actions[i++]) uniform(strategies + at, actions[i]);
		check(hindsight_oracle_new(new_game(0), &options, &oracle));
	}
	double best = INFINITY;
	for (double end = now() + atof(argv[3]), start; (start = now()) < end;) {
		on_all_games(job);
		best = fmin(best, now() - start);
	}
	printf("%g\n", best);
}
