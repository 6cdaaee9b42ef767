package io.secstream.cli.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.secstream.cli.internal.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainCommandTest {
  @TempDir Path directory;

  @Test
  void jsonListsEachFieldsSchemesAndEachOperatorsTier() throws IOException {
    JsonNode plan = explain(AppFixtures.estate(directory), "--json");
    assertThat(plan.get("fields"))
        .map(
            field ->
                field.get("stream").asText()
                    + "."
                    + field.get("name").asText()
                    + field.get("schemes"))
        .contains(
            "power.meter[\"det\"]",
            "power.ts[\"pane\"]",
            "power.room[\"random\"]",
            "power.owner[]",
            "doors.gate[\"plain\"]",
            "doors.people[\"paillier\"]");
    assertThat(operators(plan))
        .contains(
            "device encrypt power",
            "cloud partial-sums hourly",
            "trusted merge-sums hourly",
            "trusted aggregate rooms");
  }

  @Test
  void verticesOfAJarAreSplitBetweenTheTiers() throws IOException {
    assertThat(operators(explain(AppFixtures.jar(directory) + "Totals", "--json")))
        .contains("cloud vertex by_meter", "trusted vertex overall");
  }

  @Test
  void tableSaysWhenEncryptionIsOff() {
    assertThat(Call.of("explain", "smart-meter").expect(0).out())
        .contains("paillier", "THE CLOUD LEARNS")
        .doesNotContain("OFF");
    assertThat(Call.of("explain", "smart-meter", "--plaintext").expect(0).out())
        .contains("Encryption is OFF")
        .doesNotContain("paillier");
  }

  @Test
  void additiveSwitchesTheSchemeAndSaysWhatThatCosts() {
    assertThat(Call.of("explain", "smart-meter", "--additive", "sahe").expect(0).out())
        .containsIgnoringWhitespaces("sahe 32 which readings are in a sum")
        .containsIgnoringWhitespaces("work for each device in it")
        .doesNotContain("paillier");
    assertThat(Call.of("explain", "smart-meter", "--additive", "ec-elgamal").expect(0).out())
        .contains("1048576");
    assertThat(Call.of("explain", "smart-meter", "--additive", "paillier-3072").expect(0).out())
        .containsIgnoringWhitespaces("paillier-3072 768");
    assertThat(Call.of("explain", "smart-meter", "--additive", "det").expect(2).err())
        .contains("'det' is no additive scheme; use one of paillier,");
  }

  @Test
  void theGraphComesAsDotOrAsSvgButInOneFormAtATime() {
    assertThat(Call.of("explain", "--graph", "smart-meter").expect(0).out())
        .startsWith("digraph plan {")
        .contains("n0 -> n1;", "Cloud (untrusted)");
    assertThat(Call.of("explain", "smart-meter", "--svg").expect(0).out())
        .startsWith("<svg ")
        .endsWith("</svg>\n");
    assertThat(Call.of("explain", "smart-meter", "--graph", "--json").expect(2).err())
        .contains("only one of --json, --graph and --svg");
  }

  @Test
  void outputThatCannotBeWrittenIsAFailure() {
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    StringWriter err = new StringWriter();
    assertThat(Main.execute(closed, new PrintWriter(err), "explain", "smart-meter")).isEqualTo(1);
    assertThat(err.toString()).startsWith("error: cannot write to standard output");
  }

  private static JsonNode explain(Object app, String option) throws IOException {
    Call call = Call.of("explain", app, option).expect(0);
    assertThat(call.err()).isEmpty();
    return new ObjectMapper().readTree(call.out());
  }

  private static List<String> operators(JsonNode plan) {
    return plan.get("operators")
        .valueStream()
        .map(
            each ->
                each.get("tier").asText()
                    + " "
                    + each.get("kind").asText()
                    + " "
                    + each.get("name").asText())
        .toList();
  }
}
