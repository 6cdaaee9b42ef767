package io.secstream.compiler.internal.sql;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.compiler.internal.diagnostic.Mends;
import io.secstream.protocol.internal.window.Windows;
import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** Reads {@code TABLE(TUMBLE(TABLE stream, DESCRIPTOR(time), size))}, and refuses all else. */
final class FromClause {
  private static final String MEND =
      "write FROM TABLE(TUMBLE(TABLE stream, DESCRIPTOR(time), INTERVAL '1' HOUR))";
  private static final List<String> PARAMETERS = List.of("DATA", "TIMECOL", "SIZE", "OFFSET");

  private final QueryText text;
  private final SecTopology topology;

  FromClause(QueryText text, SecTopology topology) {
    this.text = text;
    this.topology = topology;
  }

  WindowedStream read(SqlSelect select) {
    SqlNode from = select.getFrom();
    Optional<String> alias = Optional.empty();
    if (from instanceof SqlCall named && named.getKind() == SqlKind.AS) {
      if (named.operandCount() > 2) {
        throw text.unsupported(named.operand(2), "renaming columns in FROM", "use AS in SELECT");
      }
      alias = Optional.of(named.<SqlIdentifier>operand(1).getSimple());
      from = named.operand(0);
    }
    if (from == null || from instanceof SqlIdentifier) {
      throw withoutWindow(select);
    }
    SqlNode call = from.getKind() == SqlKind.COLLECTION_TABLE ? ((SqlCall) from).operand(0) : from;
    if (!Features.functionOf(call).equals("TUMBLE")) {
      throw text.unsupported(call, Features.nameOf(call), MEND);
    }
    List<SqlNode> arguments = arguments((SqlCall) call);
    StreamSchema stream = stream(arguments.get(0));
    Windows windows = new Windows(Intervals.size(arguments.get(2), text), topology.timezone());
    WindowedStream input = new WindowedStream(stream, windows, alias);
    requireEventTime(arguments.get(1), input);
    return input;
  }

  private InvalidAppException withoutWindow(SqlSelect select) {
    for (SqlNode key : Objects.requireNonNullElse(select.getGroup(), SqlNodeList.EMPTY)) {
      if (!Features.functionOf(key).isEmpty()) {
        return text.unsupported(key, "a window by GROUP BY " + Features.nameOf(key), MEND);
      }
    }
    SqlNode place = Objects.requireNonNullElse(select.getFrom(), select);
    return text.unsupported(place, "a query without a window", MEND);
  }

  /** The stream, the time and the size, whether given by place or by name. */
  private List<SqlNode> arguments(SqlCall tumble) {
    Map<Integer, SqlNode> byPlace = new TreeMap<>();
    for (SqlNode argument : tumble.getOperandList()) {
      int place = byPlace.size();
      SqlNode value = argument;
      if (argument.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
        place = placeOf(((SqlCall) argument).operand(1));
        value = ((SqlCall) argument).operand(0);
      }
      if (place >= PARAMETERS.indexOf("OFFSET")) {
        throw text.unsupported(value, "TUMBLE's offset", "set the app's timezone to move windows");
      }
      if (byPlace.put(place, value) != null) {
        throw text.problem(value, "TUMBLE has " + PARAMETERS.get(place) + " twice; remove one");
      }
    }
    if (byPlace.size() < 3) {
      throw text.problem(tumble, "TUMBLE needs a stream, its time and a size; " + MEND);
    }
    // Calcite's validator fails on named arguments in any order but its own.
    byPlace.forEach(tumble::setOperand);
    return List.copyOf(byPlace.values());
  }

  private int placeOf(SqlIdentifier parameter) {
    String name = parameter.getSimple();
    int place = PARAMETERS.indexOf(name.toUpperCase(Locale.ROOT));
    if (place < 0) {
      String mend = Mends.choose(name, PARAMETERS.subList(0, 3));
      throw text.problem(parameter, "TUMBLE has no parameter '" + name + "'; " + mend);
    }
    return place;
  }

  private StreamSchema stream(SqlNode argument) {
    if (argument.getKind() != SqlKind.EXPLICIT_TABLE) {
      throw argument instanceof SqlIdentifier name
          ? text.problem(argument, "TUMBLE reads a table; write TABLE " + name)
          : text.unsupported(argument, Features.nameOf(argument) + " in TUMBLE", MEND);
    }
    SqlNode table = ((SqlCall) argument).operand(0);
    String name = table.toString();
    for (StreamSchema stream : topology.streams()) {
      if (stream.name().equalsIgnoreCase(name)) {
        requireNoWindowField(stream, table);
        return stream;
      }
    }
    List<String> streams = topology.streams().stream().map(StreamSchema::name).toList();
    String mend = Mends.choose(name, streams);
    if (topology.queries().stream().anyMatch(query -> query.name().equalsIgnoreCase(name))
        || topology.vertices().stream().anyMatch(vertex -> vertex.name().equalsIgnoreCase(name))) {
      throw text.unsupported(table, "reading the results of '" + name + "'", mend);
    }
    throw text.problem(table, "unknown stream '" + name + "'; " + mend);
  }

  private void requireNoWindowField(StreamSchema stream, SqlNode place) {
    for (Field field : stream.fields()) {
      if (field.name().equalsIgnoreCase(WindowedStream.WINDOW_START)
          || field.name().equalsIgnoreCase(WindowedStream.WINDOW_END)) {
        throw text.problem(
            place,
            "TUMBLE adds a column '%s', but stream '%s' has such a field; rename the field"
                .formatted(field.name(), stream.name()));
      }
    }
  }

  private void requireEventTime(SqlNode argument, WindowedStream input) {
    String time = input.stream().time().name();
    if (!(argument instanceof SqlCall descriptor
        && Features.functionOf(descriptor).equals("DESCRIPTOR")
        && descriptor.operandCount() == 1
        && descriptor.operand(0) instanceof SqlIdentifier name
        && name.isSimple()
        && name.getSimple().equalsIgnoreCase(time))) {
      throw text.problem(
          argument,
          "windows follow the time field of stream '%s'; write DESCRIPTOR(%s)"
              .formatted(input.stream().name(), time));
    }
  }
}
