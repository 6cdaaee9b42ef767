package io.secstream.cli.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.minlog.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.OutputStreamAppender;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/**
 * Sends the logging of every library in the JVM to files. The levels, and the warnings of the
 * cryptosystems that alone reach standard error, are set in {@code log4j2.properties}.
 */
public final class Logs {
  private static final String PATTERN = "%d{ISO8601} %-5level [%thread] %logger{1.} %message%n";
  private static final String FILE_APPENDER = "file";
  private static final String WARNINGS_APPENDER = "warnings";
  private static final String WARNING_LOGGERS = "io.secstream.crypto.";

  private static final Map<String, OutputStream> filesByPrefix = new HashMap<>();

  static {
    // SLF4J complains on standard error if two threads are the first to use it.
    LoggerFactory.getILoggerFactory();
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    Log.setLogger(new KryoLogger());
    listenForLastWords();
  }

  private Logs() {}

  /** Appends all logging to the file from now on, except subtrees that have a file of their own. */
  public static void toFile(Path file) {
    toFile(LogManager.ROOT_LOGGER_NAME, file);
  }

  /**
   * Appends the logging of a package or class, and of all below it, to this file and to no other.
   *
   * @throws UncheckedIOException if the file cannot be opened; logging then goes on as before
   */
  public static synchronized void toFile(String loggerPrefix, Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      OutputStream out =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
      try (OutputStream previous = filesByPrefix.put(loggerPrefix, out)) {
        redirect(loggerPrefix, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the log " + file + ": " + e, e);
    }
  }

  private static void listenForLastWords() {
    Appender lastWords = new LastWords();
    lastWords.start();
    LoggerContext context = LoggerContext.getContext(false);
    context.getConfiguration().getRootLogger().addAppender(lastWords, Level.ERROR, null);
    context.updateLoggers();
  }

  private static void redirect(String prefix, OutputStream out) {
    LoggerContext context = LoggerContext.getContext(false);
    Configuration configuration = context.getConfiguration();
    LoggerConfig logger = configuration.getLoggerConfig(prefix);
    if (!logger.getName().equals(prefix)) {
      logger = new LoggerConfig(prefix, logger.getLevel(), false);
      if (prefix.startsWith(WARNING_LOGGERS)) {
        logger.addAppender(configuration.getAppender(WARNINGS_APPENDER), null, null);
      }
      configuration.addLogger(prefix, logger);
    }
    Appender appender =
        OutputStreamAppender.createAppender(
            PatternLayout.newBuilder().setPattern(PATTERN).setCharset(UTF_8).build(),
            null,
            out,
            FILE_APPENDER,
            false,
            true);
    appender.start();
    Appender previous = logger.getAppenders().get(FILE_APPENDER);
    logger.removeAppender(FILE_APPENDER);
    logger.addAppender(appender, null, null);
    logger.setAdditive(false);
    context.updateLoggers();
    if (previous != null) {
      previous.stop();
    }
  }

  /** Kryo, which Storm serializes with, would print to standard output. */
  private static final class KryoLogger extends Log.Logger {
    @Override
    public void log(int level, String category, String message, @Nullable Throwable failure) {
      LoggerFactory.getLogger("com.esotericsoftware.kryo").warn(message, failure);
    }
  }
}
