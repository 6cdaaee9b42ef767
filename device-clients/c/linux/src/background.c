#include "background.h"

#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <time.h>

void sl_lock(sl_fair_lock *lock) {
  pthread_mutex_lock(&lock->turnstile);
  pthread_mutex_lock(&lock->mutex);
  pthread_mutex_unlock(&lock->turnstile);
}

void sl_unlock(sl_fair_lock *lock) { pthread_mutex_unlock(&lock->mutex); }

int sl_new_event(void) { return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK); }

void sl_raise(int event) { eventfd_write(event, 1); }

void sl_lower(int event) {
  eventfd_t times = 0;
  eventfd_read(event, &times);
}

bool sl_await(int event, int64_t millis) {
  struct pollfd wanted = {.fd = event, .events = POLLIN};
  int64_t bounded = millis < INT_MAX ? millis : INT_MAX;
  return poll(&wanted, 1, bounded > 0 ? (int)bounded : 0) > 0;
}

bool sl_start_thread(pthread_t *thread, void *(*work)(void *), void *argument) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, work, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

int64_t sl_steady_millis(void) {
  struct timespec now;
  clock_gettime(CLOCK_BOOTTIME, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
