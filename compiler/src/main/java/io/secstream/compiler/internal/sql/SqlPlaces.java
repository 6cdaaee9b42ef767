package io.secstream.compiler.internal.sql;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.diagnostic.TextPlace;

/** Names a character of an app's SQL at the start of a message. */
public interface SqlPlaces {
  String inQuery(String query, int offset);

  String inFormula(String sheet, String field, int offset);

  /** For an app that has no file: the line and column within the SQL. */
  static SqlPlaces within(SecTopology topology) {
    return new SqlPlaces() {
      @Override
      public String inQuery(String query, int offset) {
        String sql =
            topology.queries().stream()
                .filter(node -> node.name().equals(query))
                .findFirst()
                .orElseThrow()
                .sql();
        TextPlace place = TextPlace.of(sql, offset);
        return "query '%s', line %s, column %s".formatted(query, place.line(), place.column());
      }

      @Override
      public String inFormula(String sheet, String field, int offset) {
        return "the formula of '%s.%s', character %d".formatted(sheet, field, offset + 1);
      }
    };
  }

  /** For a statement that stands alone, over streams without formulas. */
  static SqlPlaces inStatement(String sql) {
    return new SqlPlaces() {
      @Override
      public String inQuery(String query, int offset) {
        TextPlace place = TextPlace.of(sql, offset);
        return "line %s, column %s".formatted(place.line(), place.column());
      }

      @Override
      public String inFormula(String sheet, String field, int offset) {
        return "field '" + field + "'";
      }
    };
  }
}
