package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SortedReadingsTest extends IntakeFixture {
  @TempDir Path scratch;

  private final List<Long> progress = new ArrayList<>();

  private Input file(String stream, String name, CharSequence rows) {
    return input(stream, write(name, ("meter,ts,kw\n" + rows).getBytes(UTF_8)));
  }

  private SortedReadings load(Input... inputs) {
    return SortedReadings.load(List.of(inputs), zone, scratch, rejections::add, progress::add);
  }

  @Test
  void allInputsComeInTimeOrderAndTiesInTheOrderGiven() {
    try (SortedReadings readings =
        load(
            file("power", "1.csv", "z,60,1\ny,-1,1\nbad\nx,60,1\n"),
            file("water", "2.csv", "a,60,1\nb,0,1\n"))) {
      assertThat(readings.size()).isEqualTo(5);
      assertThat(readings)
          .map(
              it ->
                  it.contract().stream()
                      + " "
                      + it.values().get(0).toText(zone)
                      + " "
                      + it.timeMillis())
          .containsExactly(
              "power y -1000", "water b 0", "power z 60000", "power x 60000", "water a 60000");
    }
    assertThat(progress).endsWith(6L);
  }

  @Test
  void moreThanFitsInMemoryIsSortedAndLeavesNothingBehind() {
    value = Field.string("kw").withMaxLengthBytes(60_000);
    StringBuilder rows = new StringBuilder();
    for (int second = 699; second >= 0; second--) {
      rows.append("m,").append(second).append(',').append("x".repeat(60_000)).append('\n');
    }
    List<Long> seconds = new ArrayList<>();
    try (SortedReadings readings = load(file("wide", "wide.csv", rows))) {
      readings.forEach(reading -> seconds.add(reading.timeMillis() / 1000));
    }
    assertThat(seconds).isEqualTo(LongStream.range(0, 700).boxed().toList());
    assertThat(scratch).isEmptyDirectory();
  }
}
