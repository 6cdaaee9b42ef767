package io.secstream.cli.internal.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.value.Value;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecentResultsTest {
  private final RecentResults recent = new RecentResults();

  @Test
  void theHighestRevisionHoldsInWhicheverOrderTheyAreRead() {
    recent.accept(row(0, 1, 1));
    recent.accept(row(0, 1, 0));
    recent.accept(new Result("q", 0, List.of(Value.of(2)), 1, List.of(), null));
    recent.accept(row(0, 2, 0));

    assertThat(recent.of("q")).containsExactly(row(0, 1, 1));
  }

  @Test
  void aCorrectionDoesNotBringBackPartOfAWindowThatWasDropped() {
    for (int key = 0; key < RecentResults.MOST_ROWS; key++) {
      recent.accept(row(0, key, 0));
    }
    recent.accept(row(1, 0, 0));
    recent.accept(row(0, 5, 1));

    assertThat(recent.of("q")).containsExactly(row(1, 0, 0));
    assertThat(recent.lacksRowsOf("q")).isFalse();
  }

  @Test
  void aWindowThatIsTooLargeIsCutAndKnownToBe() {
    for (int key = 0; key <= RecentResults.MOST_ROWS; key++) {
      recent.accept(row(0, key, 0));
    }

    assertThat(recent.of("q")).hasSize(RecentResults.MOST_ROWS);
    assertThat(recent.lacksRowsOf("q")).isTrue();
  }

  private static Result row(long window, long key, int revision) {
    return new Result(
        "q", window, List.of(Value.of(key)), revision, List.of(Value.of(revision)), null);
  }
}
