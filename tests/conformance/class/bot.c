/* A submission in C, which makes the first legal move. -DNOISY chatters in its second game. */
#include <stdio.h>
#include <string.h>

int main(void) {
    static char line[65536];
    static const char key[] = "\"move\":\"";
    for (int games = 0; fgets(line, sizeof line, stdin); fflush(stdout)) {
        const char *move = strstr(line, key);
        games += strstr(line, "start-game") != NULL;
#ifdef NOISY
        if (move && games == 2)
            puts("thinking hard...");
#endif
        if (move)
            printf("{\"turn\":\"%c\"}\n", move[strlen(key)]);
        else
            puts(line[0] == '"' ? "{\"name\":\"c-bot\",\"wants\":[\"moves\"]}" : "\"okay\"");
    }
    return 0;
}
