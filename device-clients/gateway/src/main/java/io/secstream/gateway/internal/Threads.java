package io.secstream.gateway.internal;

import java.util.concurrent.ThreadFactory;

/** The gateway's threads, none of which keeps the process alive. */
final class Threads {
  private Threads() {}

  static ThreadFactory named(String job) {
    return work -> {
      Thread thread = new Thread(work, "secstream-gateway-" + job);
      thread.setDaemon(true);
      return thread;
    };
  }
}
