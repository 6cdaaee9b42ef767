package io.secstream.compiler.internal.sql;

import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.expr.Expr;
import io.secstream.protocol.internal.query.Rel;
import io.secstream.protocol.internal.window.EndlessWindow;
import io.secstream.protocol.internal.window.HoppingWindows;
import io.secstream.protocol.internal.window.Windowing;
import io.secstream.protocol.internal.window.Windows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Reads {@code TUMBLE(TABLE t, DESCRIPTOR(time), size)} and {@code HOP(…, slide, size)}. */
final class WindowFunction {
  private static final String MEND =
      "write FROM TABLE(TUMBLE(TABLE stream, DESCRIPTOR(time), INTERVAL '1' HOUR))";
  private static final Map<String, List<String>> PARAMETERS =
      Map.of(
          "TUMBLE",
          List.of("DATA", "TIMECOL", "SIZE"),
          "HOP",
          List.of("DATA", "TIMECOL", "SLIDE", "SIZE"));

  private final Statement statement;
  private final QueryText text;
  private final SqlCall call;
  private final String function;
  private final List<String> parameters;

  WindowFunction(Statement statement, SqlNode node) {
    this.statement = statement;
    this.text = statement.text();
    this.function = Features.functionOf(node);
    if (!PARAMETERS.containsKey(function)) {
      throw text.unsupported(node, Features.nameOf(node), MEND);
    }
    this.call = (SqlCall) node;
    this.parameters = PARAMETERS.get(function);
  }

  Relation read(FromClause from) {
    List<SqlNode> arguments = arguments();
    if (arguments.get(0) instanceof SqlIdentifier name) {
      throw text.problem(name, function + " reads a table; write TABLE " + name);
    }
    Relation input = from.read(arguments.get(0));
    Relation cut =
        statement.gathers().rewindowed(input, timeOf(arguments.get(1), input), windows(arguments));
    List<Relation.Named> columns = new ArrayList<>();
    for (Relation.Named column : cut.columns()) {
      boolean replaced =
          column.name().equalsIgnoreCase(Relation.WINDOW_START)
              || column.name().equalsIgnoreCase(Relation.WINDOW_END);
      if (replaced && input.windows() == null) {
        throw text.problem(
            arguments.get(0),
            "%s adds a column '%s', but there is such a field; rename the field"
                .formatted(function, column.name()));
      } else if (!replaced) {
        columns.add(column);
      }
    }
    String owner = input.columns().isEmpty() ? "" : input.columns().get(0).owner();
    columns.add(
        new Relation.Named(owner, Relation.WINDOW_START, Expr.input(Rel.WINDOW_START), false, ""));
    columns.add(
        new Relation.Named(owner, Relation.WINDOW_END, Expr.input(Rel.WINDOW_END), false, ""));
    return cut.withColumns(columns);
  }

  private Windowing windows(List<SqlNode> arguments) {
    if (function.equals("TUMBLE")) {
      return Intervals.windows(arguments.get(2), statement.zone(), text);
    }
    Duration slide = Intervals.size(arguments.get(2), text);
    Duration size = Intervals.size(arguments.get(3), text);
    try {
      return slide.equals(size)
          ? new Windows(size, statement.zone())
          : new HoppingWindows(slide, size, statement.zone());
    } catch (IllegalArgumentException e) {
      throw text.problem(arguments.get(3), String.valueOf(e.getMessage()));
    }
  }

  /** The arguments in their order, whether given by place or by name. */
  private List<SqlNode> arguments() {
    Map<Integer, SqlNode> byPlace = new TreeMap<>();
    for (SqlNode argument : call.getOperandList()) {
      int place = byPlace.size();
      SqlNode value = argument;
      if (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        place = placeOf(((SqlCall) argument).operand(1));
        value = ((SqlCall) argument).operand(0);
      }
      if (place >= parameters.size()) {
        throw text.unsupported(
            value, function + "'s offset", "set the app's timezone to move windows");
      } else if (byPlace.put(place, value) != null) {
        throw text.problem(
            value, function + " has " + parameters.get(place) + " twice; remove one");
      }
    }
    if (byPlace.size() < parameters.size()) {
      throw text.problem(
          call,
          function
              + " needs a stream, its time"
              + (function.equals("HOP") ? ", a slide" : "")
              + " and a size; "
              + MEND);
    }
    return List.copyOf(byPlace.values());
  }

  private int placeOf(SqlIdentifier parameter) {
    String name = parameter.getSimple().toUpperCase(Locale.ROOT);
    if (!name.equals("OFFSET") && !parameters.contains(name)) {
      throw text.problem(
          parameter,
          function + " has no parameter '" + name + "'; " + Mends.choose(name, parameters));
    }
    return name.equals("OFFSET") ? parameters.size() : parameters.indexOf(name);
  }

  private Expr timeOf(SqlNode argument, Relation input) {
    List<Relation.Named> times =
        input.columns().stream().filter(column -> cutsBy(input, column.value())).toList();
    if (argument instanceof SqlCall descriptor
        && Features.functionOf(descriptor).equals("DESCRIPTOR")
        && descriptor.operandCount() == 1
        && descriptor.operand(0) instanceof SqlIdentifier name) {
      for (Relation.Named time : times) {
        if (time.name().equalsIgnoreCase(name.toString())) {
          return time.value();
        }
      }
    }
    throw text.problem(
        argument,
        "windows follow a stream's time field, or a bound of a query's windows; "
            + (times.isEmpty()
                ? "this input has neither"
                : "write DESCRIPTOR(" + times.get(0).name() + ")"));
  }

  /** Whether new windows can be cut by this time. */
  static boolean cutsBy(Relation input, Expr time) {
    return input.windows() == null
        ? input.eventTime().equals(Optional.of(time))
        : Relation.isBound(time) && !(input.windows() instanceof EndlessWindow);
  }
}
