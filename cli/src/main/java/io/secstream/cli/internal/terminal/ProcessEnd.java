package io.secstream.cli.internal.terminal;

import io.secstream.compiler.internal.text.TerminalText;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Cleans up when the process ends before its work does. Storm, Kafka and the user's vertices share
 * this JVM, and each can end it without a word and with any status.
 */
public final class ProcessEnd {
  /** A broken cluster may never stop, and must not keep the scratch files from being removed. */
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private static final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
  private static final AtomicBoolean explained = new AtomicBoolean();
  private static final AtomicReference<@Nullable String> reasonForExit = new AtomicReference<>();
  private static volatile boolean underWay;
  private static volatile boolean guarded;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ProcessEnd::shutDown, "secstream-end"));
  }

  private ProcessEnd() {}

  /** A clean-up that waits for the end. Closing it withdraws it. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** Clean-ups run one after another, the newest first. */
  public static Registration register(Runnable cleanUp) {
    cleanUps.addFirst(cleanUp);
    return () -> cleanUps.remove(cleanUp);
  }

  /**
   * Runs the command and exits with its status. Any other call to exit is reported as a failure.
   */
  public static void exitAfter(IntSupplier command) {
    guarded = true;
    int status = command.getAsInt();
    // A command that the clean-up has cut short must not hide who began it.
    if (!underWay) {
      guarded = false;
      System.exit(status);
    }
  }

  /** Gives the message for an exit that a library is about to call. The first one stands. */
  public static void explainExit(String reason) {
    reasonForExit.compareAndSet(null, reason);
  }

  /** Whether the clean-up has begun, which makes the work that still goes on fail. */
  public static boolean isUnderWay() {
    return underWay;
  }

  /** Says why, cleans up and ends the process as failed. It never returns. */
  public static void abort(String message) {
    underWay = true;
    if (explained.compareAndSet(false, true)) {
      ProgressLine.clearTerminal(System.err);
      ("error: " + message).lines().map(TerminalText::printable).forEach(System.err::println);
    }
    cleanUp();
    Runtime.getRuntime().halt(ExitStatus.FAILED);
  }

  private static void shutDown() {
    underWay = true;
    Optional<StackTraceElement> caller = guarded ? callerOfExit() : Optional.empty();
    caller.ifPresent(frame -> abort(describeExit(frame)));
    cleanUp();
  }

  private static String describeExit(StackTraceElement caller) {
    if (caller.getClassName().matches("(org\\.apache|kafka)\\..*")) {
      return Objects.requireNonNullElse(
          reasonForExit.get(),
          "Storm or Kafka died before the work was done; the run's cloud.log says why");
    }
    return "%s:%d ended the process before the work was done; throw an exception there instead"
        .formatted(caller.getFileName(), caller.getLineNumber());
  }

  /** Empty after a signal, whose handler does not go through {@link Runtime#exit}. */
  private static Optional<StackTraceElement> callerOfExit() {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(
            stack ->
                Arrays.stream(stack)
                    .dropWhile(
                        frame ->
                            !frame.getClassName().equals(Runtime.class.getName())
                                || !frame.getMethodName().equals("exit"))
                    .filter(frame -> frame.getModuleName() == null))
        .findFirst();
  }

  private static synchronized void cleanUp() {
    for (Runnable step; (step = cleanUps.pollFirst()) != null; ) {
      Thread thread = new Thread(step, "secstream-clean-up");
      thread.setUncaughtExceptionHandler(
          (failed, problem) ->
              LoggerFactory.getLogger(ProcessEnd.class).warn("A clean-up failed", problem));
      thread.start();
      try {
        thread.join(PATIENCE.toMillis());
      } catch (InterruptedException e) {
        // Stopping Kafka interrupts its own thread that called abort. The other steps must still
        // run.
      }
    }
  }
}
