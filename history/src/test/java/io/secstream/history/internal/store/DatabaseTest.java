package io.secstream.history.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  @Test
  void readersThatStallHoldUpNoWriter(@TempDir Path folder) throws Exception {
    int readers = 10;
    CompletableFuture<String> release = new CompletableFuture<>();
    try (Database database = new Database("jdbc:sqlite:" + folder.resolve("history.db"))) {
      List<Thread> threads =
          Stream.generate(() -> new Thread(() -> database.stream(transaction -> release.join())))
              .limit(readers)
              .toList();
      threads.forEach(Thread::start);
      try {
        while (count(threads, Thread.State.WAITING) < 6
            || count(threads, Thread.State.RUNNABLE) > 0) {
          Thread.sleep(10);
        }
        new HistoryWriter(database, "app", Clock.systemUTC())
            .revise("note", empty -> ByteString.copyFromUtf8("stored"));

        assertThat(new HistoryReader(database, "app").note("note").toStringUtf8())
            .isEqualTo("stored");
      } finally {
        release.complete("done");
        for (Thread thread : threads) {
          thread.join();
        }
      }
    }
  }

  private static long count(List<Thread> threads, Thread.State state) {
    return threads.stream().filter(thread -> thread.getState() == state).count();
  }
}
