package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.ProductCell;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.sums.ClearColumn;
import io.secstream.runtime.internal.sums.KeySetAdders;
import io.secstream.runtime.internal.sums.ReadingColumns;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a cloud vertex's values from the columns of readings, from constants and from state. */
public final class EncryptedValues implements TierValues {
  /** What the cloud stage knows of a contract's columns. */
  public interface Columns {
    KeySetAdders keySet(long id);

    Comparator<byte[]> order(int column);

    BiPredicate<byte[], ByteString> search(int column);
  }

  private record ConstantId(String name, long keySet) {}

  private final String vertex;
  private final DeviceContract contract;
  private final Columns columns;
  private final Map<Integer, Comparator<byte[]>> orders = new HashMap<>();
  private final Map<Integer, BiPredicate<byte[], ByteString>> searches = new HashMap<>();
  private final Map<ConstantId, Datum> constants = new HashMap<>();

  /** Null in the place of a column that is encrypted or packed. */
  private final @Nullable ClearColumn[] clearColumns;

  public EncryptedValues(String vertex, DeviceContract contract, Columns columns) {
    this.vertex = vertex;
    this.contract = contract;
    this.columns = columns;
    this.clearColumns = new ClearColumn[contract.columns().size()];
    for (int place = 0; place < clearColumns.length; place++) {
      if (contract.columns().get(place) instanceof Column.Single column) {
        Scheme scheme = column.key().scheme();
        if (scheme == Scheme.PLAIN || (scheme.isMultiplicative() && contract.plaintext())) {
          clearColumns[place] = new ClearColumn(column, place);
        }
      }
    }
  }

  /** A field of a reading, whose single columns {@code cells} gives. */
  public Datum read(
      VertexCode.Input input,
      ReadingColumns reading,
      IntFunction<SingleCell> cells,
      KeySetAdders adders) {
    Forms forms = new Forms();
    for (int place : input.columns()) {
      ClearColumn clear = clearColumns[place];
      if (clear != null) {
        forms.amount = new Amount.Clear(clear.valueIn(reading));
      } else if (contract.columns().get(place) instanceof Column.Single column) {
        SingleCell cell = cells.apply(place);
        if (column.key().scheme().isMultiplicative()) {
          forms.amount = factor(cell, (ValueType.Numeric) column.encoding(), adders);
        } else {
          forms.add(cell);
        }
      } else {
        forms.amount = ScaledSums.of(SecretSum.of(origin(adders, place), reading.only(place)));
      }
    }
    return forms.toDatum(input, false);
  }

  @Override
  public Datum constant(VertexCode.Given constant, long keySet) {
    if (constant.value() != null) {
      return Datum.of(constant.input(), constant.value());
    }
    return constants.computeIfAbsent(
        new ConstantId(constant.input().field(), keySet),
        absent -> encrypted(constant, columns.keySet(keySet)));
  }

  @Override
  public Datum revive(VertexCode.@Nullable Input input, Cell cell) {
    Forms forms = new Forms();
    if (!cell.getDamage().isEmpty()) {
      forms.amount = new Amount.Damaged(cell.getDamage());
    } else if (cell.getSumsCount() > 0) {
      forms.amount =
          new ScaledSums(
              cell.getSumsList().stream().map(this::term).toList(),
              Literals.fromWire(cell.getClear()));
    } else if (cell.hasProduct()) {
      forms.amount = product(cell.getProduct());
    } else if (cell.hasClear()) {
      forms.amount = new Amount.Clear(Literals.fromWire(cell.getClear()));
    }
    Stream.of(cell.getSingle(), cell.getOrdered(), cell.getSearchable())
        .filter(form -> !form.equals(SingleCell.getDefaultInstance()))
        .forEach(forms::add);
    return forms.toDatum(input, false);
  }

  /** Drops what it has made of a key set's constants. */
  public void forget(long keySet) {
    constants.keySet().removeIf(id -> id.keySet() == keySet);
    searches.clear();
  }

  private Datum encrypted(VertexCode.Given constant, KeySetAdders adders) {
    Forms forms = new Forms();
    for (int place : constant.input().columns()) {
      ByteString data = adders.constant(constant.constantId(vertex, place));
      SingleCell cell =
          SingleCell.newBuilder().setColumn(place).setKeySet(adders.keySet()).setData(data).build();
      Column column = contract.columns().get(place);
      if (column instanceof Column.Packed) {
        SumCell sum = SumCell.newBuilder().setColumn(place).setData(data).setAdded(1).build();
        forms.amount = ScaledSums.of(SecretSum.fromWire(origin(adders, place), sum));
      } else if (column.key().scheme().isMultiplicative()) {
        ValueType.Numeric range = (ValueType.Numeric) constant.type();
        forms.amount =
            contract.plaintext()
                ? new Amount.Clear(
                    new Value.Decimal(
                        new BigDecimal(new BigInteger(data.toByteArray()), range.scale())))
                : factor(cell, range, adders);
      } else {
        forms.add(cell);
      }
    }
    return forms.toDatum(constant.input(), true);
  }

  private static Amount factor(SingleCell cell, ValueType.Numeric range, KeySetAdders adders) {
    BigInteger bound = range.minUnscaled().abs().max(range.maxUnscaled().abs());
    return new ScaledProduct(
        new Value.Decimal(BigDecimal.valueOf(1, range.scale())),
        adders.multiplierFor(cell.getColumn()).read(cell.getData().toByteArray(), bound),
        cell.getColumn(),
        adders.keySet());
  }

  private ScaledSums.Term term(SumCell sum) {
    return new ScaledSums.Term(
        sum.hasFactor() ? Literals.fromWire(sum.getFactor()) : Exact.ONE,
        SecretSum.fromWire(origin(columns.keySet(sum.getKeySet()), sum.getColumn()), sum));
  }

  private Amount product(ProductCell cell) {
    return new ScaledProduct(
        Literals.fromWire(cell.getFactor()),
        columns
            .keySet(cell.getKeySet())
            .multiplierFor(cell.getColumn())
            .parse(
                cell.getData().toByteArray(),
                new BigInteger(1, cell.getNumeratorBound().toByteArray()),
                new BigInteger(1, cell.getDenominatorBound().toByteArray())),
        cell.getColumn(),
        cell.getKeySet());
  }

  private SecretSum.Origin origin(KeySetAdders adders, int column) {
    return new SecretSum.Origin(
        adders, column, ((Column.Packed) contract.columns().get(column)).maxTerms());
  }

  /** The forms of one value, as they are found. */
  private final class Forms {
    @Nullable Amount amount;
    private @Nullable SingleCell single;
    private Likeness.@Nullable Ordered ordered;
    private Likeness.@Nullable Searchable searchable;

    void add(SingleCell cell) {
      int place = cell.getColumn();
      switch (contract.columns().get(place).key().scheme()) {
        case ORE ->
            ordered = new Likeness.Ordered(cell, orders.computeIfAbsent(place, columns::order));
        case SEARCH ->
            searchable =
                new Likeness.Searchable(cell, searches.computeIfAbsent(place, columns::search));
        default -> single = cell;
      }
    }

    Datum toDatum(VertexCode.@Nullable Input input, boolean constant) {
      return new Datum(input, amount, new Likeness(single, ordered, searchable, constant));
    }
  }
}
