package io.secstream.history.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.history.internal.form.PartForm;
import io.secstream.history.internal.form.Sums;
import io.secstream.protocol.internal.wire.EncryptedReading;
import io.secstream.protocol.internal.wire.Found;
import io.secstream.protocol.internal.wire.LayoutSelection;
import io.secstream.protocol.internal.wire.SummedGroup;
import io.secstream.protocol.internal.wire.SummedGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The groups of one part while they are summed. They are sent in pieces, which the trusted tier
 * adds up.
 */
final class Groups {
  private static final int MOST_HELD = 4096;
  private static final int MOST_SENT = 512;

  /**
   * {@code values} are those of the group's columns; {@code device} is empty unless it is by
   * device.
   */
  record Key(long fromMillis, ByteString device, List<ByteString> values) {}

  /** A value of an ordered column, with its code. */
  private record Coded(ByteString value, String code) {}

  final class Group {
    final Sums sums = new Sums(form, wanted.getSumColumnsList());
    private final long fromMillis;
    private final EncryptedReading sample;
    private final @Nullable Coded[] extremes = new Coded[wanted.getExtremesCount()];

    private Group(long fromMillis, EncryptedReading sample) {
      this.fromMillis = fromMillis;
      this.sample = sample;
    }

    /** Offers a value for the extreme of this number. */
    void offer(int number, ByteString value, String code) {
      Coded best = extremes[number];
      int sign = wanted.getExtremes(number).getGreatest() ? 1 : -1;
      if (best == null || sign * code.compareTo(best.code()) > 0) {
        extremes[number] = new Coded(value, code);
      }
    }
  }

  private final long part;
  private final PartForm form;
  private final LayoutSelection wanted;
  private final Consumer<Found> answers;
  private final Map<Key, Group> open = new LinkedHashMap<>();
  private final List<Group> finished = new ArrayList<>();

  Groups(long part, PartForm form, LayoutSelection wanted, Consumer<Found> answers) {
    this.part = part;
    this.form = form;
    this.wanted = wanted;
    this.answers = answers;
  }

  /** One with room for so many more entries. */
  Group of(Key key, long more, Supplier<EncryptedReading> sample) {
    Group group = open.get(key);
    if (group != null && group.sums.isFullFor(more)) {
      finish(key);
    } else if (group == null && open.size() == MOST_HELD) {
      sendAll();
    }
    return open.computeIfAbsent(key, absent -> new Group(key.fromMillis(), sample.get()));
  }

  void sendAll() {
    List.copyOf(open.keySet()).forEach(this::finish);
    sendFinished();
  }

  private void finish(Key key) {
    finished.add(requireNonNull(open.remove(key)));
    if (finished.size() == MOST_SENT) {
      sendFinished();
    }
  }

  private void sendFinished() {
    if (finished.isEmpty()) {
      return;
    }
    List<Sums> whole =
        finished.stream().map(group -> group.sums).filter(Groups::hasTotals).toList();
    Function<Sums, List<ByteString>> totals = Sums.readAll(whole);
    SummedGroups.Builder sent = SummedGroups.newBuilder().setPart(part);
    for (Group group : finished) {
      SummedGroup.Builder wire =
          sent.addGroupsBuilder()
              .setFromMillis(group.fromMillis)
              .setEntries(group.sums.entries())
              .setSample(group.sample);
      if (hasTotals(group.sums)) {
        wire.addAllSums(totals.apply(group.sums));
      }
      Arrays.stream(group.extremes)
          .forEach(best -> wire.addExtremes(best == null ? ByteString.EMPTY : best.value()));
    }
    long mostTerms = whole.stream().mapToLong(Sums::entries).max().orElse(1);
    int columns = wanted.getSumColumnsCount();
    for (int i = 0; i < columns; i++) {
      int number = i;
      List<Integer> places =
          IntStream.range(0, whole.size()).mapToObj(group -> group * columns + number).toList();
      form.pack(
              wanted.getSumColumns(i),
              whole.stream().map(sums -> totals.apply(sums).get(number).toByteArray()).toList(),
              mostTerms)
          .ifPresent(packed -> sent.addPacked(packed.addAllSums(places)));
    }
    finished.clear();
    answers.accept(Found.newBuilder().setGroups(sent).build());
  }

  private static boolean hasTotals(Sums sums) {
    return sums.entries() > 0 && !sums.hasLostTerms();
  }
}
