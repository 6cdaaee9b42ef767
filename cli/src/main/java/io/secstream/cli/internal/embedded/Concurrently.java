package io.secstream.cli.internal.embedded;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs steps that mostly wait, each on a thread of its own. */
final class Concurrently {
  private Concurrently() {}

  /** Returns, or throws what a step threw, only when all have ended. */
  static void run(List<Runnable> steps) {
    try {
      CompletableFuture.allOf(
              steps.stream()
                  .map(step -> CompletableFuture.runAsync(step, Concurrently::onNewThread))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private static void onNewThread(Runnable step) {
    new Thread(step, "embedded-cluster").start();
  }
}
