<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>shop</groupId>
    <artifactId>shop</artifactId>
    <version>1</version>
  </parent>
  <artifactId>model</artifactId>

  <dependencies>
    <dependency>
      <groupId>dev.racewit</groupId>
      <artifactId>racewit-api</artifactId>
      <version>0.1.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
