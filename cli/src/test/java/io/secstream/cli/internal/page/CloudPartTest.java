package io.secstream.cli.internal.page;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CloudPartTest {
  @Test
  void keySetsInOnePictureDifferInColourHoweverManyCameBetween() {
    Set<Long> known = new TreeSet<>(LongStream.range(0, 20).boxed().toList());

    assertThat(CloudPart.coloursOf(Set.of(0L, 8L, 11L, 16L), known))
        .isEqualTo(Map.of(0L, 0, 8L, 1, 11L, 3, 16L, 2));
    assertThat(CloudPart.coloursOf(known, known)).hasSize(20);
  }
}
