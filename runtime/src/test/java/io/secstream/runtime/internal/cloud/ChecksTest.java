package io.secstream.runtime.internal.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.query.Check;
import io.secstream.protocol.internal.query.ColumnRef;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChecksTest {
  private static final Check OF_READING =
      new Check.Among(new ColumnRef(0, 1), List.of("view"), false);
  private static final Check OF_FIRST_TABLE = new Check.Bound(new ColumnRef(1, 0), "limit", true);
  private static final Check OF_SECOND_TABLE = new Check.Search(new ColumnRef(2, 0), "word");

  @Test
  void eachConditionIsDueOnceWhenItsColumnsHaveBeenJoined() {
    Check all = all(OF_SECOND_TABLE, all(OF_READING, OF_FIRST_TABLE));

    assertThat(Checks.dueAfter(0, all)).isEqualTo(all(OF_READING));
    assertThat(Checks.dueAfter(1, all)).isEqualTo(all(OF_FIRST_TABLE));
    assertThat(Checks.dueAfter(2, all)).isEqualTo(all(OF_SECOND_TABLE));
  }

  @Test
  void alternativesWaitForTheLastOfTheirTables() {
    Check either = new Check.Any(List.of(OF_READING, all(OF_READING, OF_FIRST_TABLE)));

    assertThat(Checks.dueAfter(0, either)).isEqualTo(Check.always());
    assertThat(Checks.dueAfter(1, either)).isEqualTo(all(either));
  }

  @Test
  void aConditionThatNeverHoldsIsDecidedBeforeAnyJoin() {
    Check never = new Check.Any(List.of());

    assertThat(Checks.dueAfter(0, never)).isEqualTo(all(never));
  }

  private static Check all(Check... parts) {
    return new Check.All(List.of(parts));
  }
}
