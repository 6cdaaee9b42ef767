package io.secstream.cli.internal.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.minlog.Log;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class LogsTest {
  private final PrintStream realOut = System.out;
  private final PrintStream realErr = System.err;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @TempDir Path directory;
  private Path log;

  @BeforeEach
  void captureTheConsole() {
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    log = directory.resolve("new directory/${run}.log");
    Logs.toFile(log);
  }

  @AfterEach
  void restoreTheConsole() {
    System.setOut(realOut);
    System.setErr(realErr);
    Logs.toFile(Path.of("target", "tests.log"));
  }

  @Test
  void everyLoggingLibraryWritesToTheFileAlone() {
    LoggerFactory.getLogger("org.apache.storm.Config").info("from Storm, größer");
    LoggerFactory.getLogger("kafka.server.KafkaApis").error("from Kafka");
    java.util.logging.Logger.getLogger("com.sun.jna").warning("from JNA");
    LogFactory.getLog("org.apache.http").warn("from Commons");
    Log.warn("from Kryo");

    assertThat(log)
        .content(UTF_8)
        .contains("from Storm, größer", "from Kafka", "from JNA", "from Commons", "from Kryo");
    assertThat(out.toString(UTF_8) + err.toString(UTF_8)).isEmpty();
  }

  @Test
  void cryptoWarningsAlsoReachStandardErrorAsPlainLines() {
    Logs.toFile("io.secstream.crypto.routed", directory.resolve("routed.log"));

    LoggerFactory.getLogger("io.secstream.crypto.Kernel").info("loaded");
    LoggerFactory.getLogger("io.secstream.crypto.Kernel").warn("slow", new Exception("cause"));
    LoggerFactory.getLogger("io.secstream.crypto.routed.Pool").error("empty");

    assertThat(err.toString(UTF_8).lines()).containsExactly("warning: slow", "warning: empty");
    assertThat(log).content().contains("loaded", "slow", "cause");
  }

  @Test
  void subtreeWithItsOwnFileStaysOutOfTheMainOne() {
    Path trusted = directory.resolve("trusted.log");
    Logs.toFile("example.trusted", trusted);

    LoggerFactory.getLogger("example.trusted.Finisher").info("secret");
    LoggerFactory.getLogger("example.cloud.Summer").info("public");

    assertThat(trusted).content().contains("secret").doesNotContain("public");
    assertThat(log).content().contains("public").doesNotContain("secret");
  }

  @Test
  void secondCallMovesTheLog() {
    Path next = directory.resolve("next.log");

    LoggerFactory.getLogger("example.Run").info("before");
    Logs.toFile(next);
    LoggerFactory.getLogger("example.Run").info("after");

    assertThat(log).content().contains("before").doesNotContain("after");
    assertThat(next).content().contains("after").doesNotContain("before");
  }
}
