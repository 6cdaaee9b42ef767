/* What the client's threads have in common. */
#ifndef SECSTREAM_LINUX_BACKGROUND_H
#define SECSTREAM_LINUX_BACKGROUND_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* A mutex that a thread in a tight loop cannot keep from another that waits. */
typedef struct {
  pthread_mutex_t turnstile;
  pthread_mutex_t mutex;
} sl_fair_lock;

#define SL_FAIR_LOCK ((sl_fair_lock){PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER})

void sl_lock(sl_fair_lock *lock);

void sl_unlock(sl_fair_lock *lock);

/* Negative if none can be made. An event is a descriptor that can be read once it is raised. */
int sl_new_event(void);

void sl_raise(int event);

void sl_lower(int event);

/* Whether it is raised within so long. */
bool sl_await(int event, int64_t millis);

/* The thread takes none of the program's signals. */
bool sl_start_thread(pthread_t *thread, void *(*work)(void *), void *argument);

/* Since power-up, with any time asleep. */
int64_t sl_steady_millis(void);

#endif
