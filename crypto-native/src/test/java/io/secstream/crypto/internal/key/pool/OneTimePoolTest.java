package io.secstream.crypto.internal.key.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OneTimePoolTest {
  private final AtomicInteger made = new AtomicInteger();
  private final OneTimePool<Integer> pool =
      new OneTimePool<>(50, count -> Stream.generate(made::getAndIncrement).limit(count).toList());

  @Test
  void precomputationStopsAtTheCapacity() {
    assertThat(pool.precompute(-1)).isZero();
    assertThat(pool.precompute(Integer.MAX_VALUE)).isEqualTo(50);
    assertThat(pool.precompute(1)).isZero();
    assertThat(made).hasValue(50);
  }

  @Test
  void poolIsUsedFirstAndToppedUpWithFreshValues() {
    pool.precompute(2);

    assertThat(pool.take(3)).containsExactly(0, 1, 2);
    assertThat(pool.take(1)).containsExactly(3);
  }

  @Test
  void noValueIsHandedOutTwiceWhileOtherThreadsRefill() {
    List<Integer> taken =
        IntStream.range(0, 2000)
            .parallel()
            .boxed()
            .flatMap(
                i -> {
                  pool.precompute(i % 7);
                  return pool.take(3).stream();
                })
            .toList();

    assertThat(taken).hasSize(6000).doesNotHaveDuplicates();
  }
}
