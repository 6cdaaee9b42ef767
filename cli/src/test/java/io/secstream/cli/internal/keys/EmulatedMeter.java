package io.secstream.cli.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.HexFormat;

/** The example firmware, on a Cortex-M3 that QEMU emulates. Closing it cuts its power. */
final class EmulatedMeter implements AutoCloseable {
  private static final Path SOURCE = Path.of("../device-clients/c/cortex-m3").toAbsolutePath();
  private static final Path BUILD = Path.of("target/cortex-m3").toAbsolutePath();

  private final Path sensor;
  private final Path console;
  private final Process qemu;

  /** The folder keeps its flash from one start to the next. */
  EmulatedMeter(Path folder, SealedDevice device, Mosquitto broker) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("provision"), HexFormat.of().formatHex(device.provision));
    Files.writeString(folder.resolve("password"), Mosquitto.PASSWORD + "\n");
    sensor = Files.writeString(folder.resolve("sensor"), "");
    console = folder.resolve("console.log");
    qemu =
        Programs.start(
            console, SOURCE.resolve("example/run"), BUILD.resolve("meter.elf"), broker.port);
  }

  static void build() throws IOException, InterruptedException {
    Programs.run(
        Files.createDirectories(BUILD), "env", "TARGETS=meter", SOURCE.resolve("build"), BUILD);
  }

  void sense(Instant time, int kw) throws IOException {
    Files.writeString(sensor, time.toEpochMilli() + " " + kw + "\n", StandardOpenOption.APPEND);
  }

  /** Waits until it has printed the text so many times since it started. */
  void awaitSaid(String text, int times) {
    Operator.eventually(
        () ->
            assertThat(Programs.textOf(console).lines().filter(line -> line.contains(text)))
                .as(() -> Programs.textOf(console))
                .hasSizeGreaterThanOrEqualTo(times));
  }

  @Override
  public void close() {
    qemu.destroyForcibly().onExit().join();
  }
}
