/* Solves one game from several threads, and prints its welfare if they agree. */
#include <hindsight.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static hindsight_game *game;

static void check(hindsight_code code) {
	if (code != HINDSIGHT_OK) {
		fprintf(stderr, "%s\n", hindsight_error());
		exit(1);
	}
}

static void *solve(void *summary) {
	check(hindsight_solve(game, &(hindsight_options){.kind = "ce", .select = "welfare"}, summary, NULL));
	return NULL;
}

int main(int argc, char **argv) {
	enum { THREADS = 6 };
	pthread_t ids[THREADS];
	hindsight_summary summaries[THREADS];
	check(hindsight_game_open(argv[argc - 1], NULL, 0, NULL, &game));
	for (int i = 0; i < THREADS; i++) pthread_create(&ids[i], NULL, solve, &summaries[i]);
	for (int i = 0; i < THREADS; i++) {
		pthread_join(ids[i], NULL);
		if (summaries[i].welfare != summaries[0].welfare) return 1;
	}
	printf("%.17g\n", summaries[0].welfare);
	return hindsight_free(game);
}
