/* The library's one thread, which exists only while there is a spool. It takes none of the program's signals, and ends
 * by itself when all of the program's threads have. */
#ifndef NL_HEARTBEAT_H
#define NL_HEARTBEAT_H

/* Has `beat` called once a second, and more often at first. Returns 0 or an errno. */
int nl_heartbeat_start(void (*beat)(void));

/* Returns when the thread has ended. Does nothing if there is none. */
void nl_heartbeat_stop(void);

#endif
