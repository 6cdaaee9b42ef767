package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(240)
class DemoCommandTest {
  @TempDir Path directory;

  @Test
  void showsAReadingBothWaysAndResultsThatAddUp() throws IOException {
    String shown = Call.of("demo", "--out", directory).expect(0).out();

    List<String> readings = Files.readAllLines(directory.resolve("readings.csv"));
    String[] first = readings.get(1).split(",", -1);
    int cloudView = shown.indexOf("as the cloud sees it");
    assertThat(shown.substring(0, cloudView)).contains("3,600 encrypted readings").contains(first);
    assertThat(shown.substring(cloudView, shown.indexOf("q1_readings:")))
        .contains("paillier, 512 bytes")
        .doesNotContain(first);
    assertThat(shown).endsWith("All 1,620 results equal a plain computation, to the last digit.\n");

    assertThat(
            List.of("q2_consumption", "q3_peaks", "q4_top_consumers", "q5_series", "use_by_hour"))
        .map(result -> sumOfLastColumn(result + ".csv"))
        .containsOnly(sumOfLastColumn("readings.csv"));
  }

  @Test
  void interruptLeavesNoFile() throws Exception {
    try (Child demo = new Child(directory, "demo")) {
      demo.awaitStep("Starting Kafka");
      assertThat(demo.interrupt().expect(130).err()).doesNotContain("error");
    }
    assertThat(Child.scratchIn(directory)).isEmptyDirectory();
  }

  @Test
  void theLiveDemoGivesALinkAndEndsCleanlyOnAnInterrupt() throws Exception {
    try (Child demo = new Child(directory, "demo", "--live")) {
      demo.await(() -> demo.printed().contains("/sign-in?code="));
      Call ended = demo.interrupt().expect(130);
      assertThat(ended.out()).endsWith(" equal to a plain computation.\n");
      assertThat(ended.err()).doesNotContain("error");
    }
    assertThat(Child.scratchIn(directory)).isEmptyDirectory();
  }

  private BigDecimal sumOfLastColumn(String file) throws IOException {
    return Files.readAllLines(directory.resolve(file)).stream()
        .skip(1)
        .map(line -> new BigDecimal(line.substring(line.lastIndexOf(',') + 1)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
