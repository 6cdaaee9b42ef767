package io.secstream.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.schema.Field;
import io.secstream.schema.StreamSchema;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecTopologyTest {
  private static final StreamSchema READINGS =
      StreamSchema.builder("readings").time(Field.timestamp("ts")).lateness(Duration.ZERO).build();

  @Test
  void topologyKeepsItsOrderAndIgnoresLaterUseOfItsBuilder() {
    SecTopology.Builder builder =
        app()
            .query("zähler", "first")
            .query("a", "second")
            .vertex("v", SecVertex.class, Grouping.global("readings"));
    SecTopology topology = builder.build();
    builder.query("later", "third").timezone(ZoneId.of("Asia/Tokyo"));

    assertThat(topology.queries())
        .extracting(SecTopology.QueryNode::name)
        .containsExactly("zähler", "a");
    assertThat(topology.vertices()).extracting(SecTopology.VertexNode::name).containsExactly("v");
    assertThat(topology.timezone()).isEqualTo(ZoneOffset.UTC);
  }

  @Test
  void onlyAShuffleGroupingForbidsState() {
    assertThat(Grouping.shuffle("readings").allowsState()).isFalse();
    assertThat(Grouping.global("readings").allowsState()).isTrue();
    assertThat(Grouping.fields("readings", "b", "a").allowsState()).isTrue();
    assertThat(Grouping.fields("readings", "b", "a").keyFields()).containsExactly("b", "a");
  }

  /** An app's name becomes part of topic names, and a query's the name of a file. */
  @ParameterizedTest
  @ValueSource(strings = {"", "a.b", "../up", "a/b", "a b", "-flag", "line\n"})
  void nameThatIsUnsafeForATopicOrAFileIsRefused(String name) {
    assertThatThrownBy(() -> SecTopology.builder(name)).hasMessageContaining("must be up to 64");
    assertThatThrownBy(() -> app().query(name, "sql")).hasMessageContaining("must be up to 64");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource
  void senselessAppIsRefusedWithItsReason(String reason, Runnable building) {
    assertThatThrownBy(building::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(reason);
  }

  static Stream<Arguments> senselessAppIsRefusedWithItsReason() {
    return Stream.of(
        refusal("are named 'Q'", () -> app().query("q", "sql").query("Q", "sql")),
        refusal("are named 'readings'", () -> app().query("readings", "sql")),
        refusal("kept for rejected rows", () -> app().query("Rejected", "sql")),
        refusal("and a query or vertex", () -> app().build()),
        refusal("at least one stream", () -> SecTopology.builder("app").query("q", "sql").build()),
        refusal("at least one field", () -> Grouping.fields("readings")));
  }

  private static Arguments refusal(String reason, Runnable building) {
    return Arguments.of(reason, building);
  }

  private static SecTopology.Builder app() {
    return SecTopology.builder("app").stream(READINGS);
  }
}
