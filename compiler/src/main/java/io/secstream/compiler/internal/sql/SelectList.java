package io.secstream.compiler.internal.sql;

import io.secstream.protocol.internal.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;

/** The items of SELECT, with {@code *} written out and a name for each. */
final class SelectList {
  /** An expression, or a column that {@code *} stands for. */
  record Item(String name, SqlNode node, int starred) {
    static final int NOT_STARRED = -1;

    Expr read(Relation input, Expressions expressions) {
      return starred == NOT_STARRED ? expressions.read(node) : input.columns().get(starred).value();
    }

    String delimiter(Relation input, QueryText text) {
      if (starred != NOT_STARRED) {
        return input.columns().get(starred).delimiter();
      }
      return node instanceof SqlIdentifier field ? input.resolve(field, text).delimiter() : "";
    }
  }

  private final List<Item> items = new ArrayList<>();
  private final QueryText text;

  SelectList(SqlNodeList nodes, Relation input, QueryText text) {
    this.text = text;
    for (SqlNode node : nodes) {
      if (node instanceof SqlIdentifier star && star.isStar()) {
        addAll(star, input);
      } else if (node.getKind() == SqlKind.AS) {
        add(
            new Item(
                ((SqlCall) node).<SqlIdentifier>operand(1).getSimple(),
                ((SqlCall) node).operand(0),
                Item.NOT_STARRED));
      } else {
        add(new Item(nameOf(node), node, Item.NOT_STARRED));
      }
    }
  }

  List<Item> items() {
    return List.copyOf(items);
  }

  Optional<Item> named(SqlNode node) {
    return items.stream()
        .filter(
            item ->
                node instanceof SqlIdentifier name
                    && name.isSimple()
                    && item.name().equalsIgnoreCase(name.getSimple()))
        .findFirst();
  }

  /** The item that a clause names by its alias, or by its place from 1. */
  Optional<Item> meantBy(SqlNode node) {
    if (!(node instanceof SqlNumericLiteral number)) {
      return named(node);
    }
    return Optional.of(
        IntStream.range(0, items.size())
            .filter(place -> number.toValue().equals(Integer.toString(place + 1)))
            .mapToObj(items::get)
            .findFirst()
            .orElseThrow(() -> text.problem(node, "a position must be from 1 to " + items.size())));
  }

  private void addAll(SqlIdentifier star, Relation input) {
    int before = items.size();
    for (int place = 0; place < input.columns().size(); place++) {
      Relation.Named column = input.columns().get(place);
      if (star.names.size() == 1
          ? !column.hidden()
          : column.owner().equalsIgnoreCase(star.names.get(0))) {
        add(new Item(column.name(), star, place));
      }
    }
    if (items.size() == before) {
      throw input.unknownOwner(star, text);
    }
  }

  private void add(Item item) {
    if (item.name().isBlank()) {
      throw text.problem(item.node(), "a result column's name must not be empty; name it with AS");
    } else if (items.stream().anyMatch(other -> other.name().equalsIgnoreCase(item.name()))) {
      throw text.problem(
          item.node(), "two result columns are named '" + item.name() + "'; rename one with AS");
    }
    items.add(item);
  }

  /** {@code kw}, {@code sum_kw}, {@code count}, and else {@code column_3}. */
  private String nameOf(SqlNode node) {
    if (node instanceof SqlIdentifier name) {
      return name.names.get(name.names.size() - 1);
    }
    String function = Features.functionOf(node).toLowerCase(Locale.ROOT);
    if (!function.isEmpty() && ((SqlCall) node).operandCount() == 1) {
      SqlNode argument = ((SqlCall) node).operand(0);
      if (argument instanceof SqlIdentifier name && !name.isStar()) {
        return function + "_" + nameOf(name);
      } else if (function.equals("count") && !(argument instanceof SqlCall)) {
        return function;
      }
    }
    return "column_" + (items.size() + 1);
  }
}
