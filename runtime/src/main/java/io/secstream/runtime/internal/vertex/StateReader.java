package io.secstream.runtime.internal.vertex;

import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.VertexValue;
import io.secstream.runtime.internal.stage.StageException;
import io.secstream.runtime.internal.state.ByteKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a vertex's keys and values from their stored form. Constants are those of the key set
 * given.
 */
record StateReader(VertexCode code, TierValues tier, LatestRows broadcast) {
  List<Datum> key(List<Cell> cells, long keySet) {
    return IntStream.range(0, cells.size())
        .mapToObj(i -> datum(cells.get(i), code.keyFields().get(i), keySet))
        .toList();
  }

  Datum value(VertexValue entry, long keySet) {
    return datum(entry.getValue(), entry.hasField() ? entry.getField() : null, keySet);
  }

  SlotName slot(VertexValue entry, long keySet) {
    if (entry.getSubkeysCount() == 0) {
      return new SlotName(ByteKey.of(entry.getSlot()), "", List.of());
    }
    List<Datum> subkeys =
        entry.getSubkeysList().stream()
            .map(part -> datum(part.getValue(), part.hasField() ? part.getField() : null, keySet))
            .toList();
    return SlotName.of(entry.getName(), subkeys, new ByteKey.Builder());
  }

  private Datum datum(Cell cell, @Nullable String field, long keySet) {
    if (field == null) {
      return tier.revive(null, cell);
    }
    Optional<VertexCode.Input> input =
        code.inputs().stream()
            .filter(each -> each.field().equals(field))
            .findFirst()
            .or(() -> broadcast.input(field));
    if (input.isPresent()) {
      return tier.revive(input.get(), cell);
    }
    VertexCode.Given constant =
        code.constant(field).orElseThrow(StageException::stateOfAnotherPlan);
    return cell.getConstant().isEmpty()
        ? tier.revive(constant.input(), cell)
        : tier.constant(constant, keySet);
  }
}
