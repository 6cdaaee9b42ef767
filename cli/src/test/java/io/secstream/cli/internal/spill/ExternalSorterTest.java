package io.secstream.cli.internal.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.protocol.internal.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExternalSorterTest {
  private static final Comparator<byte[]> BY_FIRST_BYTE =
      Comparator.comparingInt(bytes -> bytes[0]);

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {1, 5_000, 500_000, 50_000_000})
  void theSortIsStableWhateverTheMemoryAndCanGoOnAfterAReading(int memoryBytes) {
    Random random = new Random(3);
    List<byte[]> expected = new ArrayList<>();
    try (ExternalSorter sorter = new ExternalSorter(BY_FIRST_BYTE, directory, memoryBytes)) {
      for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 1000; i++) {
          byte[] record = new byte[i % 100 == 0 ? 100_000 : 8 + random.nextInt(50)];
          random.nextBytes(record);
          sorter.add(record);
          expected.add(record);
        }
        expected.sort(BY_FIRST_BYTE);
        assertThat(sorter)
            .map(ByteBuffer::wrap)
            .isEqualTo(expected.stream().map(ByteBuffer::wrap).toList());
      }
      assertThat(sorter.size()).isEqualTo(2000);
    }
  }

  @Test
  void spilledRecordsHaveNoNameThatAnyoneCouldOpen() {
    try (ExternalSorter sorter = new ExternalSorter(BY_FIRST_BYTE, directory, 1)) {
      sorter.add(new byte[] {1});
      assertThat(directory).isEmptyDirectory();
    }
  }

  @Test
  void anUnusableScratchDirectoryIsNamed() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    try (ExternalSorter sorter = new ExternalSorter(BY_FIRST_BYTE, file, 1)) {
      assertThatThrownBy(() -> sorter.add(new byte[] {1}))
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("cannot keep scratch data in " + file);
    }
  }

  @Test
  void everyKindOfValueSurvivesPacking() {
    List<Value> values =
        List.of(
            Value.ofNull(),
            Value.from(new BigDecimal("-15.00")),
            Value.from(new BigDecimal("9999999999999999999")),
            Value.from(new BigDecimal("-1E+400")),
            Value.from("冷蔵庫".repeat(30_000)),
            Value.from(true),
            new Value.Time(-1));
    byte[] record = new RecordBuilder().putValues(values).build();
    assertThat(RecordBuilder.getValues(ByteBuffer.wrap(record))).isEqualTo(values);
  }
}
