package io.secstream.device.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskBacklogTest {
  private static final String FIRST_SEGMENT = "0000000000000000.segment";

  @TempDir Path folder;

  @Test
  void aFileCutAtAnyByteKeepsEveryWholeRecordAndTakesMore() throws IOException {
    List<Backlog.Entry> entries = List.of(entry(1, 10), entry(2, 1), entry(2, 25));
    byte[] whole = segmentOf(entries);

    for (int length = 0; length <= whole.length; length++) {
      // A file system may also have grown the file, and left zeros for what it had yet to write.
      for (int grownTo : List.of(length, whole.length)) {
        Path cut = folderWith(Arrays.copyOf(Arrays.copyOf(whole, length), grownTo));
        List<Backlog.Entry> expected = new ArrayList<>(wholeWithin(entries, length));
        try (DiskBacklog backlog = DiskBacklog.open(cut)) {
          assertThat(backlog.keySets()).isEqualTo(keySetsOf(expected));
          expected.add(entry(3, 7));
          backlog.append(entry(3, 7), false);
        }

        assertThat(drain(cut)).as("cut at %d", length).isEqualTo(envelopesOf(expected));
        assertThat(drain(cut)).isEmpty();
      }
    }
  }

  @Test
  void aDamagedByteCostsOnlyItsOwnRecord() throws IOException {
    List<Backlog.Entry> entries = List.of(entry(1, 10), entry(2, 1), entry(3, 25));
    byte[] whole = segmentOf(entries);

    for (int at = 0; at < whole.length; at++) {
      byte[] damaged = whole.clone();
      damaged[at] ^= 0x10;
      List<Backlog.Entry> expected = new ArrayList<>(entries);
      expected.remove(wholeWithin(entries, at).size());

      assertThat(drain(folderWith(damaged))).as("byte %d", at).isEqualTo(envelopesOf(expected));
    }
  }

  @Test
  void aTornMarkRepeatsEnvelopesAndSkipsNone() throws IOException {
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      backlog.append(entry(1, 3), true);
      backlog.confirm(backlog.oldest());
      backlog.append(entry(1, 4), true);
    }
    byte[] segment = Files.readAllBytes(folder.resolve(FIRST_SEGMENT));
    byte[] mark = Files.readAllBytes(folder.resolve("confirmed"));

    for (int length = 0; length < mark.length; length++) {
      Path cut = folderWith(segment);
      Files.write(cut.resolve("confirmed"), Arrays.copyOf(mark, length));

      assertThat(drain(cut)).isEqualTo(envelopesOf(List.of(entry(1, 3), entry(1, 4))));
    }
    assertThat(drain(folder)).isEqualTo(envelopesOf(List.of(entry(1, 4))));
  }

  @Test
  void aMarkThatOutlivedUnsyncedRecordsHidesNoLaterOne() throws IOException {
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      backlog.append(entry(1, 500), false);
      backlog.confirm(backlog.oldest());
    }
    Files.write(folder.resolve(FIRST_SEGMENT), new byte[0]);
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      backlog.append(entry(1, 5), true);
    }

    assertThat(drain(folder)).isEqualTo(envelopesOf(List.of(entry(1, 5))));
  }

  @Test
  void confirmedSegmentsAreDeletedAndTheirKeySetsLetGo() throws IOException {
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      for (int keySet = 1; keySet <= 3; keySet++) {
        backlog.append(entry(keySet, DiskBacklog.SEGMENT_BYTES), false);
      }
      backlog.confirm(backlog.oldest());

      assertThat(backlog.keySets()).containsExactlyInAnyOrder(2L, 3L);
      assertThat(backlog.envelopes()).isEqualTo(2);
      assertThat(folder.resolve(FIRST_SEGMENT)).doesNotExist();
    }
  }

  @Test
  void anInterruptedCallerBreaksNothingAndASecondClientIsRefused() throws IOException {
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      Thread.currentThread().interrupt();
      backlog.append(entry(1, 3), true);

      assertThat(Thread.interrupted()).isTrue();
      assertThatThrownBy(() -> DiskBacklog.open(folder)).hasMessageContaining("another client");
    }
    assertThat(drain(folder)).hasSize(1);
  }

  private byte[] segmentOf(List<Backlog.Entry> entries) throws IOException {
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      for (Backlog.Entry entry : entries) {
        backlog.append(entry, true);
      }
    }
    return Files.readAllBytes(folder.resolve(FIRST_SEGMENT));
  }

  private Path folderWith(byte[] segment) throws IOException {
    Path copy = Files.createTempDirectory(folder, "copy");
    Files.write(copy.resolve(FIRST_SEGMENT), segment);
    return copy;
  }

  private static List<Outgoing> drain(Path folder) throws IOException {
    List<Outgoing> sent = new ArrayList<>();
    try (DiskBacklog backlog = DiskBacklog.open(folder)) {
      while (backlog.bytes() > 0) {
        Backlog.Run run = backlog.oldest();
        sent.addAll(run.envelopes());
        backlog.confirm(run);
      }
      assertThat(backlog.keySets()).isEmpty();
    }
    return sent;
  }

  private static List<Backlog.Entry> wholeWithin(List<Backlog.Entry> entries, int bytes) {
    int count = 0;
    int end = 0;
    for (Backlog.Entry entry : entries) {
      end += BacklogRecords.sizeOf(entry.outgoing());
      count += end <= bytes ? 1 : 0;
    }
    return entries.subList(0, count);
  }

  private static Set<Long> keySetsOf(List<Backlog.Entry> entries) {
    return entries.stream().map(Backlog.Entry::keySet).collect(Collectors.toSet());
  }

  private static List<Outgoing> envelopesOf(List<Backlog.Entry> entries) {
    return entries.stream().map(Backlog.Entry::outgoing).toList();
  }

  private static Backlog.Entry entry(long keySet, int bytes) {
    return new Backlog.Entry(
        keySet, new Outgoing("topic", bytes % 3, ByteString.copyFromUtf8("e".repeat(bytes))));
  }
}
