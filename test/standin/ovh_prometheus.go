package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// prometheusUser is the account that exists while a cluster's metrics endpoint is on.
const prometheusUser = "prometheus"

// ovhPrometheus is either Prometheus resource. No release plans its password as unknown on a reset.
type ovhPrometheus struct {
	release release
	engine  string // Empty on the generic resource, where it is an argument.
}

func (p ovhPrometheus) resource() *schema.Resource {
	resource := &schema.Resource{
		CreateContext: handler(p.create),
		ReadContext:   handler(p.read),
		UpdateContext: handler(p.update),
		DeleteContext: handler(p.delete),
		Timeouts:      ovhTimeouts(),
		Schema: fields{
			"service_name":   ovhServiceName(forceNew),
			"cluster_id":     str(required, forceNew),
			"password_reset": str(optional),
			"username":       str(computed),
			"password":       str(computed, sensitive),
		},
	}
	if p.engine == "mongodb" {
		resource.Schema["srv_domain"] = str(computed)
		resource.Importer = ovhImporter("service_name", "cluster_id")
		return resource
	}
	resource.Schema["engine"] = ovhEngine(p.release, []string{
		"clickhouse", "kafka", "kafkaConnect", "kafkaMirrorMaker", "mysql", "opensearch", "postgresql", "valkey",
	}, "cassandra", "redis")
	resource.Schema["targets"] = blocks(fields{"host": str(computed), "port": integer(computed)}, computed)
	resource.Importer = ovhImporter("service_name", "engine", "cluster_id")
	return resource
}

func (p ovhPrometheus) lookup(d *schema.ResourceData) ovhLookup {
	return ovhClusterOf(d, p.engine).named(prometheusUser)
}

func (p ovhPrometheus) create(ctx context.Context, d *schema.ResourceData) error {
	cluster := ovhClusterOf(d, p.engine)
	var user *ovhUser
	if err := ovhStore.write(ctx, write{Op: "create", Target: prometheusUser}, func(s *ovhService, w *write) error {
		if user = s.find(p.lookup(d)); user != nil {
			user.reset()
		} else {
			user = s.add(cluster, prometheusUser, ovhAccess{})
		}
		w.ID = user.ID
		return nil
	}); err != nil {
		return err
	}
	d.SetId(cluster.ClusterID)
	if err := d.Set("password", user.Password); err != nil {
		return err
	}
	return p.read(ctx, d)
}

func (p ovhPrometheus) read(_ context.Context, d *schema.ResourceData) error {
	user, err := ovhGet(p.lookup(d))
	if err != nil {
		return err
	}
	if user == nil {
		d.SetId("")
		return nil
	}
	host := ovhClusterOf(d, p.engine).host()
	if p.engine == "mongodb" {
		return setAll(d, object{"username": user.Name, "srv_domain": host})
	}
	return setAll(d, object{"username": user.Name, "targets": []any{object{"host": host, "port": 9273}}})
}

func (p ovhPrometheus) update(ctx context.Context, d *schema.ResourceData) error {
	if d.HasChange("password_reset") {
		if err := ovhReset(ctx, d, prometheusUser, p.lookup(d)); err != nil {
			return err
		}
	}
	return p.read(ctx, d)
}

func (p ovhPrometheus) delete(ctx context.Context, d *schema.ResourceData) error {
	return ovhDelete(ctx, prometheusUser, p.lookup(d))
}
