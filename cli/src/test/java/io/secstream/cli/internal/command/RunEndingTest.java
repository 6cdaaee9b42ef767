package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs that overlap, fail or are cut short. The limit is well below a run's own patience. */
@Timeout(180)
class RunEndingTest {
  @TempDir Path directory;
  private Path scratch;
  private String input;

  @BeforeEach
  void writeReadings() throws IOException {
    scratch = Child.scratchIn(directory);
    input = "--input=readings=" + AppFixtures.readings(directory);
  }

  @Test
  @Tag("long")
  void runOutlivesAnOverlappingOneThatIsInterrupted() throws Exception {
    String app = AppFixtures.jar(directory) + "Totals";
    try (Child lasting = new Child(directory, "run", app, input);
        Child interrupted = new Child(directory, "run", app, input, "--out=~/other")) {
      for (Child run : List.of(lasting, interrupted)) {
        run.await(() -> Files.exists(directory.resolve("arrived-" + run.pid())));
      }
      try (Child rival = new Child(directory, "run", app, input)) {
        assertThat(rival.finish().expect(2).err()).contains("another run is writing to custom-out");
      }
      assertThat(scratch.toFile().list()).hasSize(2);

      assertThat(interrupted.interrupt().expect(130).err()).doesNotContain("error");
      assertThat(scratch.toFile().list())
          .singleElement()
          .asString()
          .contains("-" + lasting.pid() + "-");
      assertThat(directory.resolve("home/other").toFile().list()).containsExactly("logs");

      Files.createFile(directory.resolve("open"));
      lasting.finish().expect(0);
    }
    assertThat(Files.readAllLines(directory.resolve("custom-out/by_meter.csv")))
        .containsExactlyInAnyOrder(
            "day,meter,total", "2024-05-01T00:00:00Z,a,3.500", "2024-05-01T00:00:00Z,b,0.250");
    assertThat(directory.resolve("custom-out/overall.csv"))
        .hasContent("day,total\n2024-05-01T00:00:00Z,3.750");
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void nextRunRemovesWhatAKilledOneLeftAndAHeaderAloneIsNoError() throws Exception {
    try (Child killed = new Child(directory, "run", "smart-meter", "--input=readings=/dev/stdin")) {
      killed.awaitStep("Reading the input");
    }
    assertThat(scratch).isNotEmptyDirectory();
    Path usersOwn = Files.createDirectory(scratch.resolve("secstream-notes"));

    Files.writeString(directory.resolve("header.csv"), "meter,ts,kw\n");
    try (Child next = new Child(directory, "run", "smart-meter", "--input=readings=header.csv")) {
      assertThat(next.finish().expect(0).err()).contains("Counted 0 readings");
    }
    assertThat(scratch.toFile().listFiles()).containsExactly(usersOwn.toFile());
    assertThat(directory.resolve("smart-meter-out/q2_consumption.csv"))
        .hasContent("window_start,total");
  }

  @Test
  void vertexThatThrowsIsNamedAndEarlierResultsStay() throws IOException {
    Path out = Files.createDirectory(directory.resolve("out"));
    Files.writeString(out.resolve("fragile.csv"), "earlier");

    Call call =
        Call.of("run", AppFixtures.jar(directory) + "Throws", input, "--out", out).expect(1);

    assertThat(call.err())
        .containsPattern("error: vertex 'fragile' failed at Apps.java:\\d+: .*out of order")
        .contains(out.resolve("logs/cloud.log").toString());
    assertThat(call.out()).isEmpty();
    assertThat(out.toFile().list()).containsExactlyInAnyOrder("fragile.csv", "logs");
    assertThat(out.resolve("fragile.csv")).hasContent("earlier");
    assertThat(out.resolve("logs/cloud.log")).content().contains("Apps$Throwing.execute");
  }

  @Test
  void vertexThatExitsWithZeroDoesNotPassForSuccess() throws Exception {
    try (Child run = new Child(directory, "run", AppFixtures.jar(directory) + "Exits", input)) {
      assertThat(run.finish().expect(1).err())
          .containsPattern("error: Apps.java:\\d+ ended the process");
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void workerThatDiesSaysWhyAndFails() throws Exception {
    try (Child run = new Child(":", DyingWorker.class, directory)) {
      assertThat(run.finish().expect(1).err())
          .containsPattern(
              "error: Storm cannot go on \\(Worker died\\): .*ran dry, at DyingWorker.java:\\d+");
    }
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void brokerThatCannotWriteFailsTheRunAndFreesTheSpace() throws Exception {
    Files.writeString(
        directory.resolve("many.csv"), "meter,ts,kw\n" + "a,1700000000,1\n".repeat(20_000));
    // In blocks of 512 bytes: room for Kafka's index files, but not for 20,000 ciphertexts.
    try (Child run =
        new Child(
            "ulimit -f 20480",
            Main.class,
            directory,
            "run",
            "smart-meter",
            "--input=readings=many.csv")) {
      assertThat(run.finish().expect(1).err())
          .contains("Sending", "error: Kafka cannot go on", "disk space");
    }
    assertThat(scratch).isEmptyDirectory();
  }
}
