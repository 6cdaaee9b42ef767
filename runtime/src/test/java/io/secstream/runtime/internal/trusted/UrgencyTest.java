package io.secstream.runtime.internal.trusted;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.query.Cadence;
import io.secstream.protocol.internal.query.Selection;
import io.secstream.protocol.internal.window.HoppingWindows;
import io.secstream.protocol.internal.wire.Partial;
import io.secstream.protocol.internal.wire.Progress;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.StageRecord;
import io.secstream.protocol.internal.wire.Tally;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UrgencyTest {
  private static final Duration WINDOW = Duration.ofSeconds(10);

  private final Urgency urgency =
      new Urgency(
          Stream.of(
              sums("closing", Cadence.ON_CLOSE),
              sums("changing", new Cadence(true, Duration.ZERO))));

  @Test
  void theFirstPartitionsWindowWaitsForTheLasts() {
    urgency.note(partial("closing"), at(9000, 9000));
    urgency.note(report(0, progress(10_000)), at(9000, 9000));
    assertThat(urgency.isWaiting()).isTrue();
    assertThat(urgency.isUrgent()).isFalse();

    urgency.note(report(1, progress(10_000)), at(10_000, 9000));
    urgency.note(report(0, progress(11_000)), at(10_000, 10_000));
    assertThat(urgency.isWaiting()).isFalse();
    assertThat(urgency.isUrgent()).isTrue();

    urgency.clear();
    assertThat(List.of(urgency.isWaiting(), urgency.isUrgent())).containsOnly(false);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void allElseIsCommittedAtOnce(String what, StageRecord record, List<Progress> senders) {
    urgency.note(record, senders);

    assertThat(urgency.isUrgent()).as(what).isTrue();
  }

  static Stream<Arguments> allElseIsCommittedAtOnce() {
    Progress held = progress(9000).toBuilder().putHeldMillis("vertex", 0).build();
    Progress failed = progress(9000).toBuilder().setFailure("no table").build();
    return Stream.of(
        Arguments.of("a correction", partial("closing"), at(10_000, 12_000)),
        Arguments.of("a change that is given at once", partial("changing"), at(0, 0)),
        Arguments.of(
            "a row", StageRecord.newBuilder().setRow(Row.getDefaultInstance()).build(), at(0, 0)),
        Arguments.of("the only partition's watermark", report(0, progress(10_000)), at(9000)),
        Arguments.of("counts alone", report(0, progress(9000)), at(9000, 9000)),
        Arguments.of("a released hold", report(0, progress(10_000)), List.of(held, progress(9000))),
        Arguments.of(
            "the end of a failure", report(0, progress(10_000)), List.of(failed, progress(9000))),
        Arguments.of("an unknown sender", report(2, progress(10_000)), at(9000, 9000)));
  }

  private static Operator sums(String name, Cadence cadence) {
    return new Operator.PartialSums(
        name,
        "readings",
        new HoppingWindows(WINDOW, WINDOW, ZoneOffset.UTC),
        cadence,
        Selection.EVERYTHING,
        false,
        List.of(),
        List.of(),
        List.of());
  }

  private static StageRecord partial(String operator) {
    return StageRecord.newBuilder().setPartial(Partial.newBuilder().setOperator(operator)).build();
  }

  private static StageRecord report(int partition, Progress progress) {
    return StageRecord.newBuilder().setPartition(partition).setProgress(progress).build();
  }

  private static List<Progress> at(long... watermarks) {
    return Arrays.stream(watermarks).mapToObj(UrgencyTest::progress).toList();
  }

  private static Progress progress(long watermark) {
    return Progress.newBuilder()
        .setWatermarkMillis(watermark)
        .setTally(Tally.getDefaultInstance())
        .build();
  }
}
