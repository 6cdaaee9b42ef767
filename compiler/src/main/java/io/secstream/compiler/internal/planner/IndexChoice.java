package io.secstream.compiler.internal.planner;

import io.secstream.compiler.internal.diagnostic.HistoryPlaces;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.logical.Sheet;
import io.secstream.compiler.internal.typing.Type;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.schema.Field;
import io.secstream.schema.HistoryIndex;
import io.secstream.schema.Sensitivity;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gives each field of a kept stream its index, and refuses one that is declared in vain. */
record IndexChoice(HistoryPlaces places) {
  /** One for each of the sheet's fields. */
  List<HistoryPlan.Index> ofKept(Sheet sheet) {
    List<Type> types = sheet.types();
    return IntStream.range(0, types.size())
        .mapToObj(place -> indexOf(sheet, sheet.fields().get(place), types.get(place)))
        .toList();
  }

  /** For a table, or a stream that is not kept. */
  void requireNone(Sheet sheet) {
    for (Field field : sheet.fields()) {
      if (field.index().isPresent()) {
        throw refusal(
            sheet,
            field,
            sheet.isTable()
                ? "'index' is for history, which keeps no tables; remove it"
                : "'index' is for history, which does not keep this stream; name '%s' under 'history', or remove 'index'"
                    .formatted(sheet.name()));
      }
    }
  }

  private HistoryPlan.Index indexOf(Sheet sheet, Field field, Type type) {
    Optional<String> obstacle = obstacle(sheet, field);
    boolean ordered = CloudChecks.hasRanks(type);
    if (field.index().isEmpty()) {
      if (obstacle.isPresent()) {
        return HistoryPlan.Index.NONE;
      }
      return ordered ? HistoryPlan.Index.OPE : HistoryPlan.Index.EQUALITY;
    } else if (obstacle.isPresent()) {
      throw refusal(sheet, field, obstacle.get());
    }
    HistoryIndex wanted = field.index().get();
    if (wanted != HistoryIndex.EQUALITY && !ordered) {
      String problem =
          type.kind() == Type.Kind.NUMBER
              ? "its range is too wide for the index %s; narrow it, or use 'index: equality'"
              : "the index %s orders only numbers and times; use 'index: equality'";
      throw refusal(sheet, field, problem.formatted(wanted.name().toLowerCase(Locale.ROOT)));
    }
    return HistoryPlan.Index.valueOf(wanted.name());
  }

  /** Why the field has no index, with the mend for declaring one. */
  private static Optional<String> obstacle(Sheet sheet, Field field) {
    if (field.name().equals(sheet.schema().time().name())) {
      return Optional.of("history finds the time by its step, and needs no 'index'; remove it");
    } else if (sheet.isDevice(field.name())) {
      return Optional.of(
          "history finds a device by its pseudonym, and needs no 'index'; remove it");
    } else if (field.sensitivity() == Sensitivity.HIGH) {
      return Optional.of(
          "an index would show the cloud which values of a high field are equal; remove 'index', or make the field%s low"
              .formatted(field.parts().isEmpty() ? "" : " and all its parts"));
    }
    return Optional.empty();
  }

  private InvalidAppException refusal(Sheet sheet, Field field, String problem) {
    return new InvalidAppException(places.ofIndex(sheet.name(), field.name()), problem);
  }
}
