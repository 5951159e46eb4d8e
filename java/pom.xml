<?xml version="1.0" encoding="UTF-8"?>
<!--
  The seed test as JUnit, and the dependencies of any release of tensorflow-java.

    mvn test
    mvn test -Dtensorflow.version=0.5.0 -Pbefore-1.0
    mvn test -Dtensorflow.version=0.3.1 -Pbefore-1.0,before-0.4
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tfparity</groupId>
  <artifactId>tfparity-java</artifactId>
  <version>0.1.0</version>

  <properties>
    <tensorflow.version>1.1.0</tensorflow.version>
    <native.artifact>tensorflow-core-native</native.artifact>
    <native.classifier>linux-x86_64</native.classifier>
    <test.sources>src/test/java</test.sources>
    <maven.compiler.release>11</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>${test.sources}</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.2.5</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- On unless -Djunit.only is given, which serves a folder of jars that brings its own TensorFlow. -->
    <profile>
      <id>binding</id>
      <activation>
        <property>
          <name>!junit.only</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-core-api</artifactId>
          <version>${tensorflow.version}</version>
        </dependency>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>${native.artifact}</artifactId>
          <version>${tensorflow.version}</version>
          <classifier>${native.classifier}</classifier>
        </dependency>
      </dependencies>
    </profile>

    <profile>
      <id>before-1.0</id>
      <properties>
        <native.artifact>tensorflow-core-api</native.artifact>
      </properties>
    </profile>

    <!-- Variables need an explicit init op. -->
    <profile>
      <id>before-0.4</id>
      <properties>
        <test.sources>src/test/java-0.3</test.sources>
      </properties>
    </profile>

    <profile>
      <id>framework</id>
      <dependencies>
        <dependency>
          <groupId>org.tensorflow</groupId>
          <artifactId>tensorflow-framework</artifactId>
          <version>${tensorflow.version}</version>
        </dependency>
      </dependencies>
    </profile>

    <!-- Users of tensorflow-core-platform have JavaCPP's own natives, and they change some symptoms. -->
    <profile>
      <id>javacpp-native</id>
      <activation>
        <property>
          <name>javacpp.version</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.bytedeco</groupId>
          <artifactId>javacpp</artifactId>
          <version>${javacpp.version}</version>
          <classifier>linux-x86_64</classifier>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
