package io.secstream.cli.internal.intake;

import io.secstream.protocol.internal.value.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/** A field's marks that stand for NULL, compared as numbers where they are numbers. */
final class MissingMarks {
  private final List<String> texts;
  private final List<BigDecimal> numbers;

  MissingMarks(List<String> marks) {
    this.texts = marks.stream().map(Cells::unpadded).toList();
    this.numbers =
        texts.stream()
            .map(WrittenNumber::of)
            .filter(Objects::nonNull)
            .map(WrittenNumber::value)
            .toList();
  }

  /** Whether -9,999 is the mark -9999 shows only once it has been read. */
  boolean matchText(String unpadded) {
    if (texts.contains(unpadded)) {
      return true;
    }
    WrittenNumber number = numbers.isEmpty() ? null : WrittenNumber.of(Cells.narrowed(unpadded));
    return number != null && !number.isDoubtful() && match(number.value());
  }

  boolean matchValue(Value value) {
    return !numbers.isEmpty() && value instanceof Value.Decimal number && match(number.value());
  }

  private boolean match(BigDecimal number) {
    return numbers.stream().anyMatch(mark -> mark.compareTo(number) == 0);
  }
}
