/* Tests the C library as a caller would. .ci/steps/80-c builds and runs it. */
#define _POSIX_C_SOURCE 200809L
#include <hindsight.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void want(int holds, const char *claim, int line) {
	if (!holds) {
		fprintf(stderr, "line %d: not so: %s (last error: %s)\n", line, claim, hindsight_error());
		exit(1);
	}
}

#define WANT(claim) want(claim, #claim, __LINE__)
#define OK(call) WANT((call) == HINDSIGHT_OK)
#define BAD(call, words) WANT((call) == HINDSIGHT_BAD_INPUT && strstr(hindsight_error(), words))
#define NEAR(a, b) WANT(fabs((a) - (b)) < 1e-9)

/* A zero-sum game of value 1/7, whose only CCE is {6, 15, 8, 20} / 49. */
static const size_t actions[] = {2, 2};
static const double row[] = {3, -1, -2, 1}, column[] = {-3, 1, 2, -1};
static const double *const payoffs[] = {row, column};

static hindsight_game *new_game(void) {
	hindsight_game *game;
	OK(hindsight_game_new(2, actions, payoffs, 4, &game));
	return game;
}

static void solving(void) {
	const float row32[] = {3, -1, -2, 1}, column32[] = {-3, 1, 2, -1}, *payoffs32[] = {row32, column32};
	hindsight_game *game;
	hindsight_answer *answer;
	hindsight_summary summary;
	hindsight_gaps gaps;
	double joint[4];
	OK(hindsight_game_new_f32(2, actions, payoffs32, 4, &game));
	OK(hindsight_solve(game, NULL, &summary, &answer));
	OK(hindsight_read(answer, HINDSIGHT_JOINT, joint, 4));
	WANT(summary.met && !strcmp(summary.status, "met"));
	NEAR(joint[1], 15.0 / 49);
	OK(hindsight_free(answer));

	hindsight_options five_rounds = {.learner = "mwu", .rounds = 5, .eps = 1e-12};
	WANT(hindsight_solve(game, &five_rounds, &summary, &answer) == HINDSIGHT_NOT_MET);
	OK(hindsight_verify(game, answer, NULL, &gaps, NULL, 0));
	WANT(!summary.met && gaps.cce > 0.01);
	NEAR(summary.gap, gaps.cce);
	OK(hindsight_free(answer));
	OK(hindsight_free(game));
}

static void mistakes(void) {
	hindsight_game *game = new_game(), *other = game;
	hindsight_answer *answer;
	hindsight_oracle *oracle;
	hindsight_gaps gaps;
	double x[4] = {1, 0, 0, 1}, v[4];
	const double not_a_number[] = {0, NAN, 0, 0};

	BAD(hindsight_game_new(2, actions, payoffs, 3, &other), "must be 4");
	WANT(other == NULL);
	BAD(hindsight_game_new(2, actions, payoffs, 4, NULL), "NULL");
	BAD(hindsight_game_new(2, NULL, payoffs, 4, &other), "NULL");
	BAD(hindsight_game_new(2, actions, NULL, 4, &other), "NULL");
	BAD(hindsight_game_new(2, actions, (const double *[]){row, NULL}, 4, &other), "NULL");
	BAD(hindsight_game_new(2, actions, (const double *[]){row, not_a_number}, 4, &other), "NaN");
	BAD(hindsight_game_new(0, actions, payoffs, 4, &other), "players");
	BAD(hindsight_game_new(SIZE_MAX, actions, payoffs, 4, &other), "players");
	BAD(hindsight_game_new(2, (size_t[]){SIZE_MAX, 2}, payoffs, 4, &other), "memory");
	BAD(hindsight_game_open(NULL, NULL, 0, NULL, &other), "NULL");
	BAD(hindsight_game_open("no such game", NULL, 0, NULL, &other), "no such game");
	BAD(hindsight_game_players(game, NULL), "NULL");
	BAD(hindsight_solve(NULL, NULL, NULL, NULL), "NULL");
	BAD(hindsight_solve(game, &(hindsight_options){.kind = "nash"}, NULL, NULL), "nash");
	BAD(hindsight_solve(game, &(hindsight_options){.timeout = NAN}, NULL, NULL), "timeout");
	BAD(hindsight_solve(game, &(hindsight_options){.weights_length = 2}, NULL, NULL), "NULL");
	BAD(hindsight_solve_many(SIZE_MAX, 2, actions, row, 0, NULL, NULL, NULL), "memory");
	BAD(hindsight_solve_many(1, 2, actions, row, 4, NULL, NULL, NULL), "must be 8");
	BAD(hindsight_learn(game, NULL, NULL, NULL), "learner");
	BAD(hindsight_softmax(x, v, SIZE_MAX), "memory");
	BAD(hindsight_softmax(x, NULL, 4), "NULL");
	BAD(hindsight_answer_new(2, actions, x, 4, &answer), "add up to 2");

	OK(hindsight_solve(game, NULL, NULL, &answer));
	BAD(hindsight_read(answer, HINDSIGHT_JOINT, v, 3), "must be 4");
	BAD(hindsight_read(answer, HINDSIGHT_REGRET, v, 2), "part");
	BAD(hindsight_read(answer, (hindsight_part)-1, v, 2), "part");
	BAD(hindsight_verify(game, answer, NULL, NULL, NULL, 0), "NULL");
	BAD(hindsight_solve((hindsight_game *)answer, NULL, NULL, NULL), "kind");
	OK(hindsight_free(answer));
	BAD(hindsight_free(answer), "freed");
	BAD(hindsight_verify(game, answer, NULL, &gaps, NULL, 0), "freed");
	BAD(hindsight_solve(game, &(hindsight_options){.warm = answer}, NULL, NULL), "freed");
	OK(hindsight_free(NULL));

	OK(hindsight_oracle_new(game, NULL, &oracle));
	BAD(hindsight_rewards(oracle, x, v, 5), "must be 4");
	BAD(hindsight_rewards(oracle, not_a_number, v, 4), "NaN");
	OK(hindsight_free(game));
	BAD(hindsight_rewards(oracle, x, v, 4), "freed");
	OK(hindsight_free(oracle));
}

/* Payoffs in a mapped file that has been cut short make the Go side fault. */
static void a_fault(void) {
	FILE *empty = tmpfile();
	const double *gone = mmap(NULL, sizeof row, PROT_READ, MAP_SHARED, fileno(empty), 0);
	hindsight_game *game;
	WANT(gone != MAP_FAILED);
	WANT(hindsight_game_new(2, actions, (const double *[]){gone, gone}, 4, &game) == HINDSIGHT_FAILURE);
	WANT(strstr(hindsight_error(), "memory fault") != NULL);
	fclose(empty);
}

static int stop_at_third_call(const hindsight_progress *progress) { return ++*(int *)progress->data == 3; }

static void cancelling(void) {
	hindsight_game *game = new_game();
	hindsight_summary summary;
	int calls = 0;
	hindsight_options endless = {
		.learner = "mwu", .rounds = 1000000000000, .eps = 1e-15, .progress = stop_at_third_call, .progress_data = &calls};
	WANT(hindsight_solve(game, &endless, &summary, NULL) == HINDSIGHT_NOT_MET);
	WANT(calls == 3 && !strcmp(summary.status, "interrupted") && summary.rounds > 0);
	endless.progress = NULL;
	endless.timeout = 0.02;
	WANT(hindsight_learn(game, &endless, &summary, NULL) == HINDSIGHT_NOT_MET);
	WANT(!strcmp(summary.status, "time limit"));
	OK(hindsight_free(game));
}

static hindsight_oracle *shared_oracle;

static void *one_thread(void *number) {
	int action = (int)((intptr_t)number % 2);
	char own_mistake[32];
	snprintf(own_mistake, sizeof own_mistake, "thread-%d", (int)(intptr_t)number);
	hindsight_game *game = new_game();
	for (int i = 0; i < 2000; i++) {
		double x[4] = {1, 0, !action, action}, v[4];
		OK(hindsight_rewards(shared_oracle, x, v, 4));
		WANT(v[0] == row[action] && v[1] == row[2 + action]);
		BAD(hindsight_solve(game, &(hindsight_options){.select = own_mistake}, NULL, NULL), own_mistake);
	}
	OK(hindsight_free(game));
	return NULL;
}

static void threads(void) {
	hindsight_game *game = new_game();
	pthread_t ids[8];
	OK(hindsight_oracle_new(game, NULL, &shared_oracle));
	for (intptr_t i = 0; i < 8; i++) WANT(pthread_create(&ids[i], NULL, one_thread, (void *)i) == 0);
	for (int i = 0; i < 8; i++) pthread_join(ids[i], NULL);
	OK(hindsight_free(shared_oracle));
	OK(hindsight_free(game));
}

static void forking(void) {
	hindsight_game *game = new_game();
	int status;
	if (fork() == 0) _exit(hindsight_solve(game, NULL, NULL, NULL));
	WANT(wait(&status) > 0 && WEXITSTATUS(status) == HINDSIGHT_FORKED);
	OK(hindsight_solve(game, NULL, NULL, NULL));
	OK(hindsight_free(game));
}

static long peak_after(int cycles) {
	struct rusage usage;
	for (int i = 0; i < cycles; i++) {
		hindsight_game *game = new_game();
		hindsight_answer *answer;
		OK(hindsight_solve(game, NULL, NULL, &answer));
		OK(hindsight_free(answer));
		OK(hindsight_free(game));
	}
	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_maxrss;
}

/* Any leak is at least 16 bytes a cycle, which is twice what is allowed for the collector's moods. */
static void leaks(void) {
	long before = peak_after(50000), after = peak_after(1000000);
	printf("peak memory: %ld kB before a million cycles, %ld kB after\n", before, after);
	WANT(after - before < 8000);
}

int main(void) {
	WANT(hindsight_abi_version() == HINDSIGHT_ABI_VERSION && strchr(hindsight_version(), '.'));
	solving();
	mistakes();
	a_fault();
	cancelling();
	threads();
	forking();
	leaks();
	return 0;
}
