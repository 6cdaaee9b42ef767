package io.secstream.testkit.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.keys.secret.DeviceBundle;
import io.secstream.protocol.internal.value.Value;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The C device library in a process of its own, as device-clients/c/test/core/puppet.c runs it. */
final class CDevice implements AutoCloseable {
  /** What one call gave. The envelope is empty if there is nothing to send. */
  record Reply(String status, String fault, int partition, ByteString envelope) {
    boolean isOk() {
      return status.equals("no error");
    }
  }

  /**
   * How a device is set up.
   *
   * @param budgetBytes for each of the pools, the cache and speculation
   * @param hasTables whether the platform knows time zones and Unicode's cases
   */
  record Setup(int budgetBytes, int formulaBytes, boolean hasTables) {}

  /** Those of secstream_kind. */
  private static final int NULL = 0;

  private static final int DECIMAL = 1;
  private static final int DECIMAL_TEXT = 2;
  private static final int TEXT = 3;
  private static final int BOOLEAN = 4;
  private static final int TIME = 5;

  private final Process process;
  private final BufferedReader replies;
  private final Writer commands;

  /** Builds the program, under ASan and UBSan, and starts it. */
  CDevice() throws IOException, InterruptedException {
    String build = "target/c-device";
    run(
        "cmake",
        "-S",
        "../device-clients/c",
        "-B",
        build,
        "-DCMAKE_C_COMPILER=clang",
        "-DCMAKE_BUILD_TYPE=None",
        "-DCMAKE_C_FLAGS=-O1",
        "-DSECSTREAM_SANITIZE=ON",
        "-DSECSTREAM_WITH_LINUX=OFF");
    run("cmake", "--build", build, "--parallel", "2", "--target", "puppet");
    process =
        new ProcessBuilder(build + "/test/core/puppet")
            .redirectError(Path.of(build, "errors.txt").toFile())
            .start();
    replies = process.inputReader(UTF_8);
    commands = process.outputWriter(UTF_8);
  }

  private static void run(String... command) throws IOException, InterruptedException {
    Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(tool.getInputStream().readAllBytes(), UTF_8);
    assertThat(tool.waitFor()).as(output).isZero();
  }

  void open(DeviceBundle bundle, ByteString boot, Setup setup) {
    Reply reply =
        call(
            "open "
                + hex(bundle.toBytes().reveal())
                + " "
                + hex(boot.toByteArray())
                + " "
                + setup.budgetBytes()
                + " "
                + setup.formulaBytes()
                + " "
                + (setup.hasTables() ? 1 : 0));
    assertThat(reply.status()).isEqualTo("no error");
  }

  Reply read(Map<String, Value> reading) {
    return call("read" + words(reading));
  }

  Reply guess(Map<String, Value> reading) {
    return call("guess" + words(reading));
  }

  Reply idle(int slices) {
    return call("idle " + slices);
  }

  Reply flush() {
    return call("flush");
  }

  private static String words(Map<String, Value> reading) {
    return reading.entrySet().stream()
        .map(entry -> " " + hex(entry.getKey()) + " " + words(entry.getValue()))
        .collect(Collectors.joining());
  }

  private static String words(Value value) {
    if (value instanceof Value.Decimal decimal) {
      BigDecimal number = decimal.value();
      boolean asUnits =
          number.unscaledValue().bitLength() < Long.SIZE && number.precision() % 3 > 0;
      return asUnits
          ? DECIMAL + " " + number.unscaledValue() + " " + number.scale() + " x"
          : DECIMAL_TEXT + " 0 0 " + hex(number.toString());
    } else if (value instanceof Value.Text text) {
      return TEXT + " 0 0 " + hex(text.value());
    } else if (value instanceof Value.Bool flag) {
      return BOOLEAN + (flag.value() ? " 1 0 x" : " 0 0 x");
    }
    return value instanceof Value.Time time
        ? TIME + " " + time.epochMillis() + " 0 x"
        : NULL + " 0 0 x";
  }

  private Reply call(String command) {
    try {
      for (String line = command; ; ) {
        commands.write(line + "\n");
        commands.flush();
        String reply = replies.readLine();
        if (reply == null) {
          throw new AssertionError(
              "the C device died: " + Files.readString(Path.of("target/c-device/errors.txt")));
        }
        String[] words = reply.split(" ", 5);
        if (words[0].equals("done")) {
          return new Reply(words[4], text(words[1]), Integer.parseInt(words[2]), bytes(words[3]));
        }
        line = lookUp(words);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String lookUp(String[] question) {
    if (question[0].equals("zone")) {
      Instant time = Instant.ofEpochMilli(Long.parseLong(question[2]));
      return Integer.toString(
          ZoneId.of(text(question[1])).getRules().getOffset(time).getTotalSeconds());
    }
    String text = text(question[2]);
    return hex(
        question[1].equals("1") ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT));
  }

  private static String hex(String text) {
    return hex(text.getBytes(UTF_8));
  }

  private static String hex(byte[] bytes) {
    return "x" + HexFormat.of().formatHex(bytes);
  }

  private static ByteString bytes(String word) {
    return ByteString.copyFrom(HexFormat.of().parseHex(word.substring(1)));
  }

  private static String text(String word) {
    return bytes(word).toStringUtf8();
  }

  @Override
  public void close() throws IOException {
    commands.close();
    assertThat(process.onExit().join().exitValue()).isZero();
  }
}
