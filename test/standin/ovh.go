package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/validation"
)

const ovhDatabase = "ovh_cloud_project_database"

func ovhProvider(r release) *schema.Provider {
	arguments := fields{
		"endpoint":           str(optional),
		"application_key":    str(optional),
		"application_secret": str(optional, sensitive),
		"consumer_key":       str(optional, sensitive),
	}
	if r.atLeast(2, 0, 0) {
		arguments["access_token"] = str(optional, sensitive)
		arguments["client_id"] = str(optional)
		arguments["client_secret"] = str(optional, sensitive)
	}
	if !r.atLeast(0, 40, 0) {
		arguments["endpoint"].ValidateFunc = validation.StringInSlice([]string{
			"ovh-eu", "ovh-ca", "ovh-us", "kimsufi-eu", "kimsufi-ca", "soyoustart-eu", "soyoustart-ca",
		}, false)
	}

	resources := map[string]*schema.Resource{}
	for suffix, kind := range ovhUserKinds(r) {
		kind.release = r
		resources[ovhDatabase+"_"+suffix] = kind.resource()
	}
	if r.atLeast(1, 5, 0) {
		resources[ovhDatabase+"_prometheus"] = ovhPrometheus{release: r}.resource()
		resources[ovhDatabase+"_mongodb_prometheus"] = ovhPrometheus{release: r, engine: "mongodb"}.resource()
	}
	return &schema.Provider{
		Schema:         arguments,
		ResourcesMap:   resources,
		DataSourcesMap: map[string]*schema.Resource{ovhDatabase: ovhDatabaseSource()},
	}
}

// ovhUserKinds lists a release's user resources by the end of their type name.
func ovhUserKinds(r release) map[string]ovhUserKind {
	since := func(major, minor int, name string) string {
		if r.atLeast(major, minor, 0) {
			return name
		}
		return ""
	}
	keyValueAccess := func() fields {
		return fields{
			"categories": stringSet(optional),
			"commands":   stringSet(optional),
			"keys":       stringSet(optional),
			"channels":   stringSet(optional, computed),
		}
	}
	mongodbRoles := stringSet(optional)
	mongodbRoles.Elem = str(checked(func(role any, _ string) ([]string, []error) {
		if !strings.Contains(role.(string), "@") {
			return nil, []error{fmt.Errorf("value %s do not have authentication database", role)}
		}
		return nil, nil
	}))
	lean := r.atLeast(2, 17, 0)

	kinds := map[string]ovhUserKind{
		"user":         {builtIn: "avnadmin"},
		"mongodb_user": {engine: "mongodb", builtIn: since(0, 43, "admin"), access: fields{"roles": mongodbRoles}},
		"postgresql_user": {engine: "postgresql", builtIn: "avnadmin", adoptsQuietly: lean,
			access: fields{"roles": stringSet(optional, computed)}},
		"opensearch_user": {engine: "opensearch", builtIn: "avnadmin", adoptsQuietly: lean,
			access: fields{"acls": blockSet(fields{"pattern": str(required), "permission": str(required)}, optional)}},
	}
	if !lean {
		kinds["redis_user"] = ovhUserKind{engine: "redis", builtIn: since(2, 11, "default"), access: keyValueAccess()}
		kinds["m3db_user"] = ovhUserKind{engine: "m3db", builtIn: "avnadmin", adoptsQuietly: true,
			access: fields{"group": str(optional)}}
	}
	if r.atLeast(2, 4, 0) {
		kinds["valkey_user"] = ovhUserKind{engine: "valkey", builtIn: since(2, 11, "default"), access: keyValueAccess()}
	}
	if r.atLeast(2, 12, 0) {
		kinds["clickhouse_user"] = ovhUserKind{engine: "clickhouse", builtIn: "avnadmin"}
	}
	return kinds
}

func ovhServiceName(traits ...trait) *schema.Schema {
	s := str(append(traits, required)...)
	s.DefaultFunc = schema.EnvDefaultFunc("OVH_CLOUD_PROJECT_SERVICE", nil)
	return s
}

// ovhEngine validates `engine`, accepting the retired ones on releases that still have them.
func ovhEngine(r release, engines []string, retired ...string) *schema.Schema {
	if !r.atLeast(2, 17, 0) {
		engines = append(engines, retired...)
	}
	return str(required, forceNew, checked(validation.StringInSlice(engines, false)))
}

// ovhImporter reads an id made of the named arguments; the part "id" is the resource's own.
func ovhImporter(parts ...string) *schema.ResourceImporter {
	return &schema.ResourceImporter{
		StateContext: func(_ context.Context, d *schema.ResourceData, _ any) ([]*schema.ResourceData, error) {
			given := strings.SplitN(d.Id(), "/", len(parts))
			if len(given) != len(parts) {
				return nil, fmt.Errorf("import Id is not %s formatted", strings.Join(parts, "/"))
			}
			d.SetId(given[len(given)-1])
			for i, part := range parts {
				if part == "id" {
					continue
				}
				if err := d.Set(part, given[i]); err != nil {
					return nil, err
				}
			}
			return []*schema.ResourceData{d}, nil
		},
	}
}
