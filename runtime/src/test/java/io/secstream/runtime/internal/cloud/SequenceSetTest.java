package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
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
}
