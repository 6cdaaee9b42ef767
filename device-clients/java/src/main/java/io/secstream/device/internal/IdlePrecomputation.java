package io.secstream.device.internal;

import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;

/** Does a device's idle-time work on a background thread whenever the device is quiet. */
public final class IdlePrecomputation implements AutoCloseable {
  private static final Duration QUIET = Duration.ofMillis(20);
  private static final int SLICE = 8;

  private final IntPredicate work;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, IdlePrecomputation::backgroundThread, new ThreadPoolExecutor.DiscardPolicy());
  private final AtomicBoolean scheduled = new AtomicBoolean();
  private volatile long lastUseNanos = System.nanoTime();

  /** The work takes the size of a slice, and says whether there was anything to do. */
  public IdlePrecomputation(IntPredicate work) {
    this.work = work;
  }

  /** Tells that the device is busy now, and that the pools will need topping up. */
  public void noteUse() {
    lastUseNanos = System.nanoTime();
    scheduleOnce();
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void scheduleOnce() {
    if (scheduled.compareAndSet(false, true)) {
      var unused = thread.schedule(this::fillWhileQuiet, QUIET.toNanos(), TimeUnit.NANOSECONDS);
    }
  }

  private void fillWhileQuiet() {
    scheduled.set(false);
    while (!Thread.currentThread().isInterrupted()) {
      if (System.nanoTime() - lastUseNanos < QUIET.toNanos()) {
        scheduleOnce();
        return;
      }
      if (!work.test(SLICE)) {
        return;
      }
    }
  }

  private static Thread backgroundThread(Runnable task) {
    Thread thread = new Thread(task, "secstream-precompute");
    thread.setDaemon(true);
    return thread;
  }
}
