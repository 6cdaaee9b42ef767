package io.secstream.compiler.internal.sql;

import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.util.List;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlAbstractConformance;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Holds an admitted query to the rules of SQL, by Calcite's validator. */
final class QueryValidator {
  private QueryValidator() {}

  /** Rewrites the tree as it goes, so it comes after all reading. */
  static void validate(SqlSelect select, StreamSchema stream, QueryText text) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    schema.add(stream.name(), new StreamTable(stream));
    RelDataTypeFactory types = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);
    CalciteConnectionConfig anyCase =
        CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");
    SqlValidator validator =
        SqlValidatorUtil.newValidator(
            SqlStdOperatorTable.instance(),
            new CalciteCatalogReader(schema, List.of(), types, anyCase),
            types,
            SqlValidator.Config.DEFAULT
                .withConformance(new StandardWithAliases())
                .withTypeCoercionEnabled(false));
    try {
      validator.validate(select);
    } catch (CalciteContextException e) {
      boolean ungrouped = String.valueOf(e.getMessage()).contains("is not being grouped");
      throw text.problem(
          e, ungrouped ? "add it to GROUP BY, or aggregate it" : "check the SQL here");
    }
  }

  /** Babel's own conformance would let SELECT name a field that is not grouped. */
  private static final class StandardWithAliases extends SqlAbstractConformance {
    @Override
    public boolean isGroupByAlias() {
      return true;
    }
  }

  /** The types only say what may meet what. Calcite never computes with them. */
  private static final class StreamTable extends AbstractTable {
    private final StreamSchema stream;

    StreamTable(StreamSchema stream) {
      this.stream = stream;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      for (Field field : stream.fields()) {
        SqlTypeName type =
            switch (field.type()) {
              case INT, DECIMAL -> SqlTypeName.DECIMAL;
              case COMPOSITE, STRING, ENUM -> SqlTypeName.VARCHAR;
              case BOOLEAN -> SqlTypeName.BOOLEAN;
              case TIMESTAMP -> SqlTypeName.TIMESTAMP;
            };
        row.add(field.name(), type).nullable(true);
      }
      return row.build();
    }
  }
}
