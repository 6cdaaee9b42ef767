package io.secstream.cli.internal.embedded;

import io.secstream.cli.internal.terminal.ProcessEnd;
import java.util.Arrays;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;
import org.jspecify.annotations.Nullable;

/**
 * Learns from the log why Storm is about to exit the JVM, since Storm tells no one else. The dying
 * thread logs the failure, then that it is halting, and then exits.
 */
final class LastWords extends AbstractAppender {
  private static final String HALTING = "Halting process: ";

  private static final ThreadLocal<@Nullable Throwable> lastFailure = new ThreadLocal<>();

  LastWords() {
    super("last-words", null, null, /* ignoreExceptions= */ true, Property.EMPTY_ARRAY);
  }

  @Override
  public void append(LogEvent event) {
    String message = event.getMessage().getFormattedMessage();
    if (message.startsWith(HALTING)) {
      Throwable failure = lastFailure.get();
      ProcessEnd.explainExit(
          "Storm cannot go on (%s)%s"
              .formatted(
                  message.substring(HALTING.length()),
                  failure == null ? "" : ": " + describe(failure)));
    } else if (event.getThrown() != null) {
      lastFailure.set(event.getThrown());
    }
  }

  /** Storm wraps a failure several times, in exceptions that add nothing. */
  private static String describe(Throwable failure) {
    Throwable cause = failure;
    while (cause.getClass() == RuntimeException.class && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause
        + Arrays.stream(cause.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .findFirst()
            .map(frame -> ", at " + frame.getFileName() + ":" + frame.getLineNumber())
            .orElse("");
  }
}
