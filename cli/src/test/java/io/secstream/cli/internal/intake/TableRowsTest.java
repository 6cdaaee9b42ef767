package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.TableSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableRowsTest extends IntakeFixture {
  private final Field price = Field.decimal("price", 2).withRange(0, 10);

  private static TableSchema.Builder tableOf(Field first, Field second) {
    return TableSchema.builder("tariffs").field(first).field(second);
  }

  private List<String> load(TableSchema.Builder table, String text) {
    TableSchema schema = table.build();
    Path file = write("in.csv", text.getBytes(UTF_8));
    return TableRows.load(
            schema, "in.csv", file, zone, directory, row -> checked(schema, row), rejections::add)
        .stream()
        .map(row -> row.stream().map(cell -> cell.toText(zone)).collect(Collectors.joining("|")))
        .toList();
  }

  private static List<Value> checked(TableSchema schema, List<Value> row) {
    List<Field> fields = schema.fields();
    return IntStream.range(0, row.size())
        .mapToObj(i -> ValueType.of(fields.get(i)).accept(fields.get(i).name(), row.get(i)))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "meter,price\nb,0.245\na,\n",
        "Tariffs\nPrice;Meter\n0,245;b\n;a\n",
        "{\"meter\": \"b\", \"price\": 0.245}\n{\"meter\": \"a\"}\n"
      })
  void rowsKeepTheirOrderAndHaveNoDerivedFields(String text) {
    Field cents = Field.integer("cents").withFormula("price * 100");
    assertThat(load(tableOf(meter, price).field(cents), text)).containsExactly("b|0.25", "a|");
    assertThat(rejections).isEmpty();
  }

  @Test
  void aRowThatFailsTheCheckIsRejected() {
    assertThat(load(tableOf(meter, price), "meter,price\na,11\nb,1\n")).containsExactly("b|1.00");
    assertThat(onlyReason()).contains("price", "outside the range");
    assertThat(rejectedLines()).containsExactly(2L);
  }

  @Test
  void aRowNeedsNoTime() {
    assertThat(load(tableOf(meter, price).time(time), "meter,price,ts\na,1,\na,2,13/05/2024\n"))
        .containsExactly("a|1.00|", "a|2.00|2024-05-13T00:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,\nb,1.5\n",
        "a,n/a\nb,1.5\n",
        "a;\nb;1,5\n",
        "who,cost\na,\nb,1.5\n",
        "Tariffs\nwho\tcost\na\t\nb\t1.5\n"
      })
  void numberedColumnsTellAHeaderFromARowWithNull(String text) {
    FileColumn second = column(2).withMissing(List.of("n/a"));
    assertThat(load(tableOf(meter.withColumn(column(1)), price.withColumn(second)), text))
        .containsExactly("a|", "b|1.50");
    assertThat(rejections).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,far north\nb,far south\n", "Meter,Area\na,far north\nb,far south\n"})
  void aboveNumberedTextOnlyAFieldsNameMakesAHeader(String text) {
    Field region = Field.string("region").withColumn(column(2));
    assertThat(load(tableOf(meter.withColumn(column(1)), region), text))
        .containsExactly("a|far north", "b|far south");
  }

  @Test
  void aCompositeIsReadAsText() {
    Field place = Field.composite("place", "/", List.of(Field.string("city"), Field.integer("no")));
    assertThat(load(tableOf(place, price), "place,price\nBern/7,1\n"))
        .containsExactly("Bern/7|1.00");
  }
}
