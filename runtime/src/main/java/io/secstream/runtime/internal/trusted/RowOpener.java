package io.secstream.runtime.internal.trusted;

import io.secstream.api.VertexException;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.format.Format;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Slot;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.Literal;
import io.secstream.protocol.internal.wire.Row;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.vertex.Exact;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/**
 * Opens the rows of a cloud vertex, and applies the factors and addends that it left in the clear.
 */
final class RowOpener {
  private final VertexCode code;
  private final String stream;
  private final Openers openers;
  private final Opener opener;

  RowOpener(Operator vertex, Openers openers) {
    this.code = vertex.vertexCode().orElseThrow();
    this.stream = vertex.stream();
    this.openers = openers;
    this.opener = openers.of(stream);
  }

  /** The exact values at these places. */
  List<Value> open(Row row, List<Integer> places) throws DamagedCiphertextException {
    List<Value> values = new ArrayList<>(places.size());
    for (int place : places) {
      if (place >= row.getCellsCount()) {
        throw Format.STAGE_RECORD.malformed("a row is too short");
      }
      try {
        values.add(open(row.getCells(place)));
      } catch (VertexException e) {
        throw new DamagedCiphertextException(
            "'" + code.outputFields().get(place) + "': " + e.getMessage());
      }
    }
    return values;
  }

  private Value open(Cell cell) throws DamagedCiphertextException {
    if (!cell.getDamage().isEmpty()) {
      throw new DamagedCiphertextException(cell.getDamage());
    }
    if (!cell.getConstant().isEmpty()) {
      return code.constant(cell.getConstant())
          .map(VertexCode.Given::value)
          .orElseThrow(() -> Format.STAGE_RECORD.malformed("a row names an unknown constant"));
    }
    if (cell.hasSingle()) {
      return openers.open(stream, cell.getSingle());
    }
    if (cell.hasProduct()) {
      return Exact.product(
          opener.products().open(cell.getProduct()), number(cell.getProduct().getFactor()));
    }
    if (cell.getSumsCount() == 0) {
      return Literals.fromWire(cell.getClear());
    }
    Value total = cell.hasClear() ? number(cell.getClear()) : Value.of(0);
    boolean present = cell.hasClear();
    for (SumCell sum : cell.getSumsList()) {
      List<Slot> slots = opener.sums().columnOf(sum).slots();
      if (slots.size() != 2) {
        throw Format.STAGE_RECORD.malformed("a vertex's sum is of a query's column");
      }
      BigInteger[] totals = opener.sums().open(sum);
      present |= totals[0].signum() != 0;
      Value term = new Value.Decimal(new BigDecimal(totals[1], slots.get(1).range().scale()));
      total =
          Exact.sum(total, sum.hasFactor() ? Exact.product(term, number(sum.getFactor())) : term);
    }
    return present ? total : Value.ofNull();
  }

  private static Value number(Literal literal) {
    Value value = Literals.fromWire(literal);
    if (!Numbers.isNumber(value)) {
      throw Format.STAGE_RECORD.malformed("a factor or an addend is no number");
    }
    return value;
  }
}
