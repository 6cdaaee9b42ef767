package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SequenceSetTest {
  @Test
  void itAgreesWithAPlainSetInAnyOrderAndAcrossRestores() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      SequenceSet set = new SequenceSet();
      Set<Long> model = new HashSet<>();
      for (int step = 0; step < 100; step++) {
        long number = random.nextInt(40);
        assertThat(set.add(number))
            .as("trial %d, step %d", trial, step)
            .isEqualTo(model.add(number));
        if (random.nextInt(10) == 0) {
          set = SequenceSet.of(set.toRanges());
        }
      }
    }
  }

  @Test
  void runsJoinWhenTheirGapIsFilled() {
    SequenceSet set = new SequenceSet();
    List.of(0L, 2L, 4L).forEach(set::add);
    assertThat(set.toRanges()).containsExactly(0L, 1L, 2L, 3L, 4L, 5L);
    List.of(1L, 3L).forEach(set::add);
    assertThat(set.toRanges()).containsExactly(0L, 5L);
  }

  @Test
  void atTheLimitOnlyANumberThatOpensAnotherGapIsRefused() {
    SequenceSet set = new SequenceSet();
    LongStream.of(2, 6, 10).forEach(set::add);

    assertThat(LongStream.range(0, 14).filter(number -> set.wouldExceed(2, number)))
        .containsExactly(0L, 4L, 8L, 12L, 13L);
    assertThat(set.wouldExceed(3, 13)).isFalse();
  }
}
